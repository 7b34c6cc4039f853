import { build } from "esbuild";
import { bundleForNode } from "../node-bundle.mjs";

await bundleForNode("index", ["cjs", "esm"]);

const forPages = { bundle: true, minify: true, target: "es2022", logLevel: "warning" } as const;
await build({
  ...forPages,
  entryPoints: ["bindings/src/library/browser.ts"],
  outfile: "bindings/dist/index.browser.mjs",
  format: "esm",
});
await build({
  ...forPages,
  entryPoints: ["bindings/src/library/script.ts"],
  outfile: "bindings/dist/turnback.js",
  format: "iife",
  globalName: "turnback",
});
