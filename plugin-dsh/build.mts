import { cpSync, mkdirSync, rmSync } from "node:fs";
import { build } from "esbuild";
import { COMMONJS_GLOBALS } from "../scripts/node-bundle.mjs";
import { run } from "../scripts/shell.mjs";
import manifest from "./package.json" with { type: "json" };

const stage = "plugin-dsh/dist";
rmSync(stage, { recursive: true, force: true });

await build({
  entryPoints: ["plugin-dsh/src/host/index.ts"],
  outfile: `${stage}/lib/index.js`,
  bundle: true,
  platform: "node",
  format: "esm",
  target: "node22",
  external: ["libsql"],
  banner: { js: COMMONJS_GLOBALS },
  logLevel: "warning",
});

// DSH loads a classic script that hands it a factory, whose `require` gives the page's own React.
await build({
  entryPoints: ["plugin-dsh/src/client/index.ts"],
  outfile: `${stage}/lib/client.js`,
  bundle: true,
  format: "cjs",
  target: "es2022",
  minify: true,
  charset: "utf8",
  external: ["react", "react-dom"],
  banner: {
    js: `window.__ModuleLoader__.load({ id: "${manifest.name}", factory(require) { const module = {};`,
  },
  footer: { js: "return module.exports; } });" },
  logLevel: "warning",
});

for (const name of ["engine", "parsers"]) cpSync(`bindings/dist/${name}.wasm`, `${stage}/lib/${name}.wasm`);
for (const file of ["package.json", "cordis.patch.yml", "README.md"])
  cpSync(`plugin-dsh/${file}`, `${stage}/${file}`);
cpSync("bindings/dist/LICENSE", `${stage}/LICENSE`);

mkdirSync("dist", { recursive: true });
run("npm", "pack", `./${stage}`, "--pack-destination=dist", "--loglevel=warn");
