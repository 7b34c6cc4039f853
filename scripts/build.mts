import { readdirSync } from "node:fs";
import { buildCli } from "./build-cli.mjs";
import { buildWasm } from "./build-wasm.mjs";

buildWasm();
// Each file in bundles/ builds one part of the package when imported.
const bundles = readdirSync("scripts/bundles").filter((file) => file.endsWith(".mts"));
for (const file of bundles.sort()) await import(`./bundles/${file}`);
buildCli();
