import { bundleForNode } from "../node-bundle.mjs";

await bundleForNode("cli", ["cjs"]);
