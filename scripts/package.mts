import { mkdirSync, readdirSync, rmSync } from "node:fs";
import { run } from "./shell.mjs";

rmSync("dist", { recursive: true, force: true });
mkdirSync("dist");
run("npm", "pack", "--ignore-scripts", "--pack-destination=dist", "--loglevel=warn");
for (const plugin of readdirSync(".").filter((name) => name.startsWith("plugin-"))) {
  await import(`../${plugin}/build.mjs`);
}
console.log(`\nIn dist/: ${readdirSync("dist").join(", ")}`);
