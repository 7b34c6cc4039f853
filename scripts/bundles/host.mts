import { bundleForNode } from "../node-bundle.mjs";

await bundleForNode("host", ["cjs", "esm"]);
