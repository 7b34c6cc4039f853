import { copyFileSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { basename } from "node:path";
import manifest from "../package.json" with { type: "json" };
import { BINARY, PLATFORM } from "./build-cli.mjs";
import { run } from "./shell.mjs";

/** The program alone, for those with no Node. */
function packProgram(): void {
  const name = `turnback-cli-${manifest.version}-${PLATFORM}`;
  mkdirSync(`dist/${name}`);
  for (const file of [BINARY, "README.md", "bindings/dist/LICENSE"])
    copyFileSync(file, `dist/${name}/${basename(file)}`);
  run("tar", "-czf", `dist/${name}.tgz`, "-C", "dist", name);
  rmSync(`dist/${name}`, { recursive: true });
}

rmSync("dist", { recursive: true, force: true });
mkdirSync("dist");
run("npm", "pack", "--ignore-scripts", "--pack-destination=dist", "--loglevel=warn");
packProgram();
for (const plugin of readdirSync(".").filter((name) => name.startsWith("plugin-"))) {
  await import(`../${plugin}/build.mjs`);
}
console.log(`\nIn dist/: ${readdirSync("dist").join(", ")}`);
