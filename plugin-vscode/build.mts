/** Builds dist/turnback-VERSION.vsix. Run it from the repository's root, after `npm run build`. */
import { createHash } from "node:crypto";
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { createVSIX } from "@vscode/vsce";
import type { Plugin } from "esbuild";
import { bundleWithNotices } from "../scripts/browser-bundle.mjs";
import { BINARY, PLATFORM } from "../scripts/build-cli.mjs";
import { version } from "./package.json";

const SOURCE = "plugin-vscode";
const STAGE = `${SOURCE}/dist`;
const CLI = `${STAGE}/cli`;

/** Only the hooks of `turnback/view` need React, and none of them is used. */
const withoutReact: Plugin = {
  name: "without-react",
  setup: (bundler) =>
    bundler.onResolve({ filter: /^react$/ }, () => ({ external: true, sideEffects: false })),
};

const outputs = await bundleWithNotices({
  entryPoints: {
    extension: `${SOURCE}/src/extension.ts`,
    worker: `${SOURCE}/src/worker/main.ts`,
  },
  outdir: STAGE,
  outExtension: { ".js": ".cjs" },
  minify: true,
  platform: "node",
  target: "node22",
  format: "cjs",
  supported: { "dynamic-import": false },
  external: ["vscode", "libsql"],
  plugins: [withoutReact],
});
rmSync(STAGE, { recursive: true, force: true });
mkdirSync(CLI, { recursive: true });
for (const { path, text } of outputs) writeFileSync(path, text);

for (const name of ["engine.wasm", "parsers.wasm"]) cpSync(`bindings/dist/${name}`, `${STAGE}/${name}`);

const program = readFileSync(BINARY);
writeFileSync(`${CLI}/${basename(BINARY)}`, program, { mode: 0o755 });
// The extension copies the CLI out whenever this name is new.
writeFileSync(
  `${CLI}/BUILD`,
  `${version}+${createHash("sha256").update(program).digest("hex").slice(0, 12)}`,
);

for (const name of ["package.json", "package.nls.json", "package.nls.zh-cn.json", "README.md", "media"]) {
  cpSync(`${SOURCE}/${name}`, `${STAGE}/${name}`, { recursive: true });
}
cpSync("bindings/dist/LICENSE", `${STAGE}/LICENSE`);
writeFileSync(`${STAGE}/.vscodeignore`, "");

mkdirSync("dist", { recursive: true });
await createVSIX({
  cwd: STAGE,
  packagePath: `dist/turnback-${version}.vsix`,
  target: PLATFORM,
  dependencies: false,
  allowMissingRepository: true,
  rewriteRelativeLinks: false,
});
