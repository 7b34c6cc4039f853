import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import type { BuildOptions } from "esbuild";
import { bundleWithNotices } from "../scripts/browser-bundle.mjs";

/** Paseo compiles a plugin from its folder alone, so each half goes in with all that it imports. */
const OUT = "dist/turnback-paseo";
const FROM_HOST = ["@getpaseo/*", "zod"];

const inBase64 = (name: string) => JSON.stringify(readFileSync(`bindings/dist/${name}.wasm`, "base64"));

const HALVES: Record<string, BuildOptions & { entry: string }> = {
  server: {
    entry: "index.server.ts",
    platform: "node",
    target: "node20",
    external: [...FROM_HOST, "libsql"],
    // A plugin is never told where its files are.
    define: { ENGINE_WASM: inBase64("engine"), PARSERS_WASM: inBase64("parsers") },
  },
  client: {
    entry: "index.client.tsx",
    platform: "neutral",
    target: "es2020",
    external: [...FROM_HOST, "react", "react-native"],
  },
};

rmSync(OUT, { recursive: true, force: true });
for (const [half, { entry, ...options }] of Object.entries(HALVES)) {
  const outputs = await bundleWithNotices({
    entryPoints: [`plugin-paseo/${entry}`],
    outfile: `${OUT}/${half}/turnback.js`,
    tsconfig: "tsconfig.json",
    format: "esm",
    charset: "utf8",
    ...options,
  });
  mkdirSync(`${OUT}/${half}`, { recursive: true });
  for (const { path, text } of outputs) writeFileSync(path, text);
  writeFileSync(`${OUT}/${entry}`, `export { default } from "./${half}/turnback.js";\n`);
}
for (const file of ["paseo-plugin.json", "package.json", "README.md"])
  cpSync(`plugin-paseo/${file}`, `${OUT}/${file}`);
cpSync("bindings/dist/LICENSE", `${OUT}/LICENSE`);
