import { readFileSync } from "node:fs";
import { join } from "node:path";

/** The built script of a page, which lies beside the bundle. */
export function pageScript(name: "live" | "exported"): string {
  return readFileSync(join(__dirname, "pages", `${name}.js`), "utf8");
}
