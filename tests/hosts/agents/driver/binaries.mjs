import { readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { installed } from "../../../support/install.mjs";

export { REPOSITORY } from "../../../support/install.mjs";

/** Installs a pinned package into .cache once, and gives the native program that it brings. */
function programOf(name, version, program) {
  const packages = installed(`${program}-${version}`, `${name}@${version}`);
  const native = join(packages, `${name}-${process.platform}-${process.arch}`);
  const found = readdirSync(native, { recursive: true }).find((path) => basename(path) === program);
  if (!found) throw new Error(`${dirname(native)} holds no ${program} for this platform.`);
  return join(native, found);
}

export const claudeProgram = () => programOf("@anthropic-ai/claude-code", "2.1.358", "claude");
export const codexProgram = () => programOf("@openai/codex", "0.177.4", "codex");
