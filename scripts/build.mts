import { readdirSync } from "node:fs";
import { buildWasm } from "./build-wasm.mjs";

buildWasm();
// Each file in bundles/ builds one part of the package when imported.
for (const file of readdirSync("scripts/bundles").sort()) await import(`./bundles/${file}`);
