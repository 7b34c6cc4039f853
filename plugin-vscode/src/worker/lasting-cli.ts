/**
 * A copy of the CLI for agents to start. The extension's folder is gone after each update, and a remote
 * editor's Node after each update of the editor, so the agents' settings name neither.
 */
import { randomUUID } from "node:crypto";
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
} from "node:fs";
import { join } from "node:path";
import { defaultHome, type Launch } from "turnback/host";
import writeFileAtomic from "write-file-atomic";

/** An agent's session goes on loading parts of the build that it started with. */
const KEEP_REPLACED_MS = 30 * 24 * 60 * 60_000;
const BUILD = /\d+\.\d+\.\d+[\w.-]*\+[0-9a-f]+/;

const folder = (): string => join(defaultHome(), "cli");
const entry = (): string => join(folder(), "turnback.cjs");
const textOf = (path: string): string => (existsSync(path) ? readFileSync(path, "utf8") : "");
const quote = (word: string): string => `'${word.replaceAll("'", "'\\''")}'`;

function replace(path: string, text: string): void {
  if (textOf(path) !== text) writeFileAtomic.sync(path, text, { mode: 0o755 });
}

function copyBuild(source: string, target: string): void {
  const partial = `${target}.${randomUUID()}`;
  cpSync(source, partial, { recursive: true });
  try {
    renameSync(partial, target);
  } catch (error) {
    rmSync(partial, { recursive: true });
    // Another window may have been quicker.
    if (!existsSync(target)) throw error;
  }
}

function switchBuild(source: string): void {
  const own = readFileSync(join(source, "BUILD"), "utf8");
  const current = BUILD.exec(textOf(entry()))?.[0];
  const isThere = current !== undefined && existsSync(join(folder(), current));
  const release = (build: string): string => build.slice(0, build.indexOf("+"));
  // Another editor may have a later release, whose stores this one could not write.
  if (isThere && release(current).localeCompare(release(own), "en", { numeric: true }) > 0) return;
  if (!existsSync(join(folder(), own))) copyBuild(source, join(folder(), own));
  // The commands that `turnback run` starts must not inherit the variable.
  replace(entry(), `delete process.env.ELECTRON_RUN_AS_NODE;\nrequire("./${own}/bin/turnback.js");\n`);
  if (isThere && current !== own) utimesSync(join(folder(), current), new Date(), new Date());
  for (const name of readdirSync(folder()).filter((name) => BUILD.test(name) && name !== own)) {
    const usedAt = statSync(join(folder(), name), { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Date.now() - usedAt > KEEP_REPLACED_MS)
      rmSync(join(folder(), name), { recursive: true, force: true });
  }
}

/** Copies the bundled CLI into the data folder, and says how to start it. The answer never changes. */
export function placeCli(source: string): Launch {
  mkdirSync(folder(), { recursive: true, mode: 0o700 });
  switchBuild(source);
  // A desktop editor's program is Node when this variable is set. On Windows its path outlasts updates.
  if (process.platform === "win32") {
    return { program: process.execPath, args: [entry()], env: { ELECTRON_RUN_AS_NODE: "1" } };
  }
  const script = join(folder(), "turnback");
  const lines = [
    "#!/bin/sh",
    `node=${quote(process.execPath)}`,
    '[ -x "$node" ] || node=node',
    `ELECTRON_RUN_AS_NODE=1 exec "$node" ${quote(entry())} "$@"`,
  ];
  replace(script, `${lines.join("\n")}\n`);
  return { program: script, args: [] };
}

/** Brings the copy up to date, if there is one. */
export function updateCli(source: string): void {
  if (existsSync(entry())) placeCli(source);
}
