import { bundleForNode } from "../node-bundle.mjs";

await bundleForNode("conformance", ["cjs", "esm"]);
