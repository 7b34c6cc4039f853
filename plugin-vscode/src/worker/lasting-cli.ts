/** A copy of the CLI for agents to start. The extension's own folder is gone after each update. */
import { randomUUID } from "node:crypto";
import {
  chmodSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rm,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { defaultHome, type Launch } from "turnback/host";

const PROGRAM = process.platform === "win32" ? "turnback.exe" : "turnback";
/** Names the build of the copy. Agents that 0.1.0 connected on Windows still start it. */
const LAUNCHER = "turnback.cjs";
const BUILD = /\d+\.\d+\.\d+[\w.-]*\+[0-9a-f]+/;

const folder = (): string => join(defaultHome(), "cli");
const placed = (name: string): string => join(folder(), name);
const releaseOf = (build: string): string => build.slice(0, build.indexOf("+"));

const launcherOf = (build: string): string => `// ${build}
delete process.env.ELECTRON_RUN_AS_NODE;
const program = require("node:path").join(__dirname, "${PROGRAM}");
process.exit(require("node:child_process").spawnSync(program, process.argv.slice(2), { stdio: "inherit" }).status);
`;

function isOutdated(own: string): boolean {
  const exists = [LAUNCHER, PROGRAM].map(placed).every(existsSync);
  const current = exists && BUILD.exec(readFileSync(placed(LAUNCHER), "utf8"))?.[0];
  if (!current) return true;
  // Another editor may have a later release, whose stores this one could not write.
  return current !== own && releaseOf(current).localeCompare(releaseOf(own), "en", { numeric: true }) <= 0;
}

function replaceProgram(source: string): void {
  const partial = placed(`${randomUUID()}.partial`);
  copyFileSync(join(source, PROGRAM), partial);
  chmodSync(partial, 0o755);
  // Windows lets a running program be renamed, but not replaced.
  if (process.platform === "win32" && existsSync(placed(PROGRAM)))
    renameSync(placed(PROGRAM), placed(`${randomUUID()}.old`));
  renameSync(partial, placed(PROGRAM));
  // One that is still running goes at the next update.
  for (const name of readdirSync(folder()).filter((name) => name.endsWith(".old") || BUILD.test(name)))
    rm(placed(name), { recursive: true }, () => {});
}

/** Copies the bundled CLI into the data folder, and says how to start it. The answer never changes. */
export function placeCli(source: string): Launch {
  const own = readFileSync(join(source, "BUILD"), "utf8");
  mkdirSync(folder(), { recursive: true, mode: 0o700 });
  if (isOutdated(own)) {
    replaceProgram(source);
    writeFileSync(placed(LAUNCHER), launcherOf(own));
  }
  return { program: placed(PROGRAM), args: [] };
}

/** Brings the copy up to date, if there is one. */
export function updateCli(source: string): void {
  if (existsSync(placed(LAUNCHER))) placeCli(source);
}
