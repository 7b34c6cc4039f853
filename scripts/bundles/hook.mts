import { bundleForNode } from "../node-bundle.mjs";

await bundleForNode("hook", ["cjs"]);
