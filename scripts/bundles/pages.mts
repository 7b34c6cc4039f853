import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import type { Plugin } from "esbuild";
import { htmlPage } from "../../bindings/src/web/html.js";
import { bundleWithNotices } from "../browser-bundle.mjs";

const PAGES = "bindings/dist/pages";

const packedEngine: Plugin = {
  name: "packed-engine",
  setup(bundle) {
    const contents = gzipSync(readFileSync("bindings/dist/engine.wasm"));
    bundle.onResolve({ filter: /^turnback:engine$/ }, ({ path }) => ({ path, namespace: "packed" }));
    bundle.onLoad({ filter: /./, namespace: "packed" }, () => ({ contents, loader: "base64" }));
  },
};

const outputs = await bundleWithNotices({
  entryPoints: ["live/app.tsx", "exported.tsx", "preview.tsx"].map((name) => `bindings/src/page/${name}`),
  entryNames: "[name]",
  outdir: PAGES,
  minify: true,
  target: "es2023",
  plugins: [packedEngine],
});

rmSync(PAGES, { recursive: true, force: true });
mkdirSync(PAGES, { recursive: true });
for (const { path, text } of outputs) {
  // The others get their data when they are served or exported.
  if (path.endsWith("preview.js")) writeFileSync("bindings/dist/preview.html", htmlPage({ script: text }));
  else writeFileSync(path, text);
}
