import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const REPOSITORY = fileURLToPath(new URL("../../../..", import.meta.url));

/** Installs a pinned package into .cache once, and gives the native program that it brings. */
function programOf(name, version, program) {
  const folder = join(REPOSITORY, ".cache", `${program}-${version}`);
  if (!existsSync(folder)) {
    const partial = `${folder}.partial`;
    rmSync(partial, { recursive: true, force: true });
    mkdirSync(partial, { recursive: true });
    const flags = ["--prefix", partial, "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];
    execFileSync("npm", ["install", ...flags, `${name}@${version}`], {
      stdio: ["ignore", "ignore", "inherit"],
    });
    renameSync(partial, folder);
  }
  const native = join(folder, "node_modules", `${name}-${process.platform}-${process.arch}`);
  const found = readdirSync(native, { recursive: true }).find((path) => basename(path) === program);
  if (!found) throw new Error(`${dirname(native)} holds no ${program} for this platform.`);
  return join(native, found);
}

export const claudeProgram = () => programOf("@anthropic-ai/claude-code", "2.1.358", "claude");
export const codexProgram = () => programOf("@openai/codex", "0.177.4", "codex");
