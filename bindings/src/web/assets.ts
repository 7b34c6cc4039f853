/** The built parts of the pages, which lie beside the bundle. */
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

export function pageScript(name: "boot" | "app" | "exported"): string {
  return readFileSync(join(__dirname, "pages", `${name}.js`), "utf8");
}

/** It holds React and the views, so it is loaded only when first needed. */
export function firstScreenModule(): typeof import("../page/live/first-screen.js") {
  return createRequire(join(__dirname, "pages/"))("./first-screen.cjs");
}
