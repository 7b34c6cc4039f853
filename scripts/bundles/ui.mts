import { writeFileSync } from "node:fs";
import { bundleWithNotices } from "../browser-bundle.mjs";

// Only React stays outside, so a host bundles these with nothing more to resolve.
for (const [format, extension] of [
  ["esm", ".mjs"],
  ["cjs", ".cjs"],
] as const) {
  const outputs = await bundleWithNotices({
    entryPoints: ["protocol", "view", "ui"].map((name) => `bindings/src/${name}.ts`),
    outdir: "bindings/dist",
    outExtension: { ".js": extension },
    external: ["react", "react-dom"],
    target: "es2020",
    charset: "utf8",
    format,
  });
  for (const { path, text } of outputs) writeFileSync(path, text);
}
