/** Builds dist/turnback-VERSION.vsix. Run it from the repository's root, after `npm run build`. */
import { createHash } from "node:crypto";
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createVSIX } from "@vscode/vsce";
import type { Plugin } from "esbuild";
import { bundleWithNotices } from "../scripts/browser-bundle.mjs";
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
    "cli/dist/cli": "bindings/src/cli.ts",
    "cli/dist/hook": "bindings/src/hook.ts",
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
mkdirSync(`${CLI}/dist`, { recursive: true });
for (const { path, text } of outputs) writeFileSync(path, text);

cpSync("bindings/bin", `${CLI}/bin`, { recursive: true });
for (const name of ["engine.wasm", "parsers.wasm", "pages"]) {
  cpSync(`bindings/dist/${name}`, `${CLI}/dist/${name}`, { recursive: true });
}

// The extension copies the CLI out whenever this name is new.
const digest = createHash("sha256");
for (const file of readdirSync(CLI, { recursive: true, withFileTypes: true })) {
  if (file.isFile()) digest.update(readFileSync(join(file.parentPath, file.name)));
}
writeFileSync(`${CLI}/BUILD`, `${version}+${digest.digest("hex").slice(0, 12)}`);

for (const name of ["package.json", "package.nls.json", "package.nls.zh-cn.json", "README.md", "media"]) {
  cpSync(`${SOURCE}/${name}`, `${STAGE}/${name}`, { recursive: true });
}
cpSync("bindings/dist/LICENSE", `${STAGE}/LICENSE`);
writeFileSync(`${STAGE}/.vscodeignore`, "");

mkdirSync("dist", { recursive: true });
await createVSIX({
  cwd: STAGE,
  packagePath: `dist/turnback-${version}.vsix`,
  dependencies: false,
  allowMissingRepository: true,
  rewriteRelativeLinks: false,
});
