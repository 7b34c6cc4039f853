// What people expect of any program in a terminal.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { BINARY, CLI, scratch } from "../support/scratch.mjs";
import { onTerminal } from "../support/terminal.mjs";

test("help leads with the daily commands, and each command has its own", (t) => {
  const project = scratch(t);
  const { status, stdout } = project.cli(["--help"]);
  assert.equal(status, 0);
  assert.match(stdout, /Every day:\n( {2}\w.*\n){5,8}\n.*Examples:/s);
  const names = [...stdout.split("Examples:")[0].matchAll(/^ {2}([a-z]+) +\S/gm)].map(([, name]) => name);
  assert.ok(["log", "undo", "run", "gc"].every((name) => names.includes(name)));
  for (const name of names) assert.match(project.cli([name, "--help"]).stdout, RegExp(`turnback ${name}`));
  assert.equal(project.cli([]).status, 2);
  assert.match(project.cli(["und"]).stderr, /Did you mean undo/);
  assert.ok(!project.cli(["undo", "\x1b]0;x\x07\x9b"]).stderr.match(/[^\P{Cc}\n]/u));
});

test("bash completes commands and options", (t) => {
  const script = `source <("$0" completions bash); COMP_WORDS=(turnback "$@"); COMP_CWORD=$#
    _turnback turnback "\${COMP_WORDS[-1]}" "\${COMP_WORDS[-2]}"; echo "\${COMPREPLY[@]}"`;
  const complete = (...words) => spawnSync("bash", ["-c", script, BINARY, ...words], { env: scratch(t).env });
  assert.equal(String(complete("exp").stdout), "export\n");
  assert.equal(String(complete("undo", "--dr").stdout), "--dry-run\n");
});

test("what does not fit the terminal is paged, and NO_COLOR is obeyed", (t) => {
  const project = scratch(t);
  project.run("seq 100 > long");
  const env = { PAGER: "sed 's/^/paged /'" };
  const shown = (args, more) => onTerminal(project, args, "", { rows: 24, env: { ...env, ...more } }).stdout;
  assert.match(shown(["diff"]), /^paged .*Turn 1.*\npaged [^\n]*\+100/s);
  assert.doesNotMatch(shown(["log"]), /paged/);
  assert.doesNotMatch(shown(["diff"], { TURNBACK_PAGER: "" }), /paged/);
  assert.match(shown(["diff"], { PAGER: "no-such-pager" }), /\+100/);
  assert.ok(shown(["log"]).includes("\x1b["));
  assert.ok(!shown(["diff"], { NO_COLOR: "1" }).includes("\x1b["));
});

test("a reader that leaves early is no failure, but a full disk is", (t) => {
  const project = scratch(t);
  project.run("seq 200000 > long");
  const shell = (script) =>
    spawnSync("bash", ["-c", script, BINARY], { cwd: project.root, env: project.env });
  const piped = shell('set -o pipefail; "$0" diff | head -1');
  assert.deepEqual([piped.status, String(piped.stderr)], [0, ""]);
  const full = shell('"$0" diff > /dev/full');
  assert.equal(full.status, 2);
  assert.match(String(full.stderr), /no space left/);
});

test("a run that is told to stop passes that on, and records what was done", async (t) => {
  const project = scratch(t);
  const run = project.startCli(["run", "--", "/bin/sh", "-c", "echo a > a; exec sleep 60"]);
  while (!project.read("a")) await sleep(10);
  run.kill("SIGTERM");
  assert.deepEqual(await once(run, "exit"), [143, null]);
  const [{ files, endedAt }] = project.log();
  assert.deepEqual(
    [files.map(({ path, uncertain }) => [path, uncertain]), endedAt > 0],
    [[["a", false]], true],
  );
});

test("each --file counts, in diff, undo, redo and keep", (t) => {
  const project = scratch(t);
  project.run("for name in a b c; do echo 1 > $name; done");
  const withFiles = (command, ...paths) =>
    project.cli([command, ...paths.flatMap((path) => ["--file", path])]);
  assert.deepEqual(withFiles("diff", "a", "c").stdout.match(/^\+\+\+.*/gm), ["+++ b/a", "+++ b/c"]);
  for (const command of ["diff", "undo"]) assert.match(withFiles(command, "a", "z").stderr, /No change to z/);
  withFiles("undo", "a", "b", "c");
  withFiles("redo", "a", "b");
  assert.deepEqual(Object.keys(project.snapshot()), ["a", "b"]);
  assert.match(withFiles("keep", "a", "b").stdout, /Kept a, b in turn 1: 2 files/);
});

test("a package with no program for this platform says how to get one, and stops no agent", (t) => {
  const launcher = join(scratch(t).root, "bin/turnback.js");
  cpSync(CLI, launcher);
  const start = (...args) => spawnSync(process.execPath, [launcher, ...args], { encoding: "utf8" });
  assert.match(start("log").stderr, /no program for \w+-\w+.*npm run build/s);
  assert.deepEqual([start("log").status, start("hook", "codex").status], [2, 0]);
});
