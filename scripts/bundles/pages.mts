import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { gzipSync } from "node:zlib";
import type { Plugin } from "esbuild";
import { bundleWithNotices } from "../browser-bundle.mjs";
import { htmlPage } from "../html-page.mjs";

const PAGES = "bindings/dist/pages";

const packedModule: Plugin = {
  name: "packed-module",
  setup(bundle) {
    const contents = gzipSync(readFileSync("bindings/dist/page.wasm"));
    bundle.onResolve({ filter: /^turnback:page$/ }, ({ path }) => ({ path, namespace: "packed" }));
    bundle.onLoad({ filter: /./, namespace: "packed" }, () => ({ contents, loader: "base64" }));
  },
};

const outputs = await bundleWithNotices({
  entryPoints: ["live/app.tsx", "exported.tsx", "preview.tsx"].map((name) => `bindings/src/page/${name}`),
  entryNames: "[name]",
  outdir: PAGES,
  minify: true,
  target: "es2023",
  plugins: [packedModule],
});

const PLACES: Record<string, string> = {
  app: `${PAGES}/review.html`,
  exported: `${PAGES}/export.html`,
  preview: "bindings/dist/preview.html",
};

mkdirSync(PAGES, { recursive: true });
for (const { path, text } of outputs) {
  const name = basename(path, ".js");
  const [place, page] = [PLACES[name] as string, htmlPage(text, { online: name === "app" })];
  // The native program holds them, and is built again whenever one is newer.
  if (!existsSync(place) || readFileSync(place, "utf8") !== page) writeFileSync(place, page);
}
