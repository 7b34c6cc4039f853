import { cpSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import config from "../../tsconfig.types.json" with { type: "json" };
import { run } from "../shell.mjs";

run(process.execPath, "node_modules/typescript/bin/tsc", "--project", "tsconfig.types.json");
cpSync("bindings/generated", "bindings/dist/types/generated", {
  recursive: true,
  filter: (path) => !/\.js$|\.wasm/.test(path),
});

// TypeScript finds the declarations of each bundle beside it, in the module system of its extension.
for (const name of config.include.map((entry) => basename(entry, ".ts"))) {
  for (const extension of ["d.mts", "d.cts"]) {
    writeFileSync(`bindings/dist/${name}.${extension}`, `export * from "./types/src/${name}.js";\n`);
  }
}
