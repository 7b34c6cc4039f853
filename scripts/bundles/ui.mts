import { build } from "esbuild";

// Only React stays outside, so a host bundles these with nothing more to resolve.
for (const [format, extension] of [
  ["esm", ".mjs"],
  ["cjs", ".cjs"],
] as const) {
  await build({
    entryPoints: ["protocol", "view", "ui"].map((name) => `bindings/src/${name}.ts`),
    outdir: "bindings/dist",
    outExtension: { ".js": extension },
    bundle: true,
    external: ["react", "react-dom"],
    target: "es2020",
    charset: "utf8",
    logLevel: "warning",
    format,
  });
}
