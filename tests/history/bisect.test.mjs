import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { CLI } from "../support/scratch.mjs";
import { recordedProject } from "./project.mjs";

function bisectable(t, files) {
  const project = recordedProject(t, files);
  const temporary = join(project.folder, "tmp");
  // Newer Node releases keep their compile cache in the temporary folder.
  const env = { ...project.env, TMPDIR: temporary, NODE_DISABLE_COMPILE_CACHE: "1" };
  mkdirSync(temporary);
  /** Checks too that the workspace is as it was, and the copy gone. */
  function bisect(script, flags = [], options = {}) {
    const before = project.snapshot();
    const result = project.cli(["bisect", ...flags, "--", "/bin/sh", "-c", script], { env, ...options });
    assert.deepEqual([project.snapshot(), readdirSync(temporary)], [before, []]);
    return result;
  }
  return { ...project, env, temporary, bisect };
}

test("names the turn and its prompt, with ignored dependencies at hand and unharmed", async (t) => {
  const { turn, bisect, shell, root } = bisectable(t, {
    ".gitignore": "node_modules\ndist\n.env\n",
    ".env": "KEY=1\n",
    "dist/old": "old\n",
    "node_modules/check/index.js": "process.exit(require('own') === 'good' ? 0 : 1)",
    "packages/own/index.js": "module.exports = 'good'",
  });
  shell(`ln -s ${root}/packages/own node_modules/own`);
  for (let number = 1; number <= 9; number++) {
    const own = number === 4 ? { "packages/own/index.js": "module.exports = 'bad'" } : {};
    await turn(`prompt ${number}`, { [`d${number}/f`]: "f", ...own });
  }
  const mess = "test ! -e stray && touch stray node_modules/.cache && echo new > dist/old";
  const { status, stdout } = bisect(
    `${mess} && grep -q KEY .env && node ${root}/node_modules/check; s=$?; rm -r packages; exit $s`,
  );
  assert.equal(status, 0);
  assert.match(stdout, /^The command first fails after turn 4\.\nTurn 4 .*\n {2}prompt 4\n/);
});

test("earlier trees have their files, modes, links and folders", async (t) => {
  const { turn, bisect, shell, at } = bisectable(t, { "sub/run.sh": "#!/bin/sh\n", "sub/d/f": "f" });
  shell("chmod +x sub/run.sh; ln -s d sub/link");
  await turn("harmless", { other: "1" });
  await turn("wreck", "cd sub; chmod -x run.sh; rm -r d link; echo > d; mkdir link; echo > new");
  await turn("harmless", { other: "2" });
  const { stdout } = bisect("./run.sh && test -f link/f && test -L link && test ! -e new", [], {
    cwd: at("sub"),
  });
  assert.match(stdout, /after turn 2\./);
});

test("a hand edit is not laid on a turn", async (t) => {
  const { turn, bisect, write } = bisectable(t, { a: "good\n", b: "good\n" });
  await turn("one", { c: "1" });
  write({ a: "bad\n" });
  await turn("two", { c: "2" });
  write({ b: "bad\n" });
  assert.equal(
    bisect("grep -q good a").stdout,
    "The command first fails after changes outside any turn, after turn 1.\n  a\n",
  );
  assert.match(bisect("grep -q good b").stdout, /outside any turn, after turn 2\.\n {2}b\n/);
});

test("a test written later can be kept", async (t) => {
  const { turn, bisect } = bisectable(t, { a: "good\n" });
  await turn("break", { a: "bad\n" });
  await turn("add a test", { "tests/check.sh": "grep -q good a" });
  const { status, stderr } = bisect("sh tests/check.sh");
  assert.deepEqual([status, /passed at no point.*--keep/.test(stderr)], [1, true]);
  assert.match(bisect("sh tests/check.sh", ["--keep", "tests/check.sh"]).stdout, /after turn 1\./);
});

test("says so when it cannot name one turn", async (t) => {
  const { turn, bisect, cli } = bisectable(t, { a: "0" });
  for (const status of ["125", "1"]) await turn("change", { a: status });
  assert.match(bisect("exit $(cat a)").stdout, /somewhere from turn 1 to turn 2/);
  assert.match(bisect("true").stderr, /passes, so there is nothing to find/);
  const missing = cli(["bisect", "--", "no-such-program"]);
  assert.match(cli(["bisect", "--", "npm test"]).stderr, /no such command.*sh -c/);
  assert.deepEqual([missing.status, /no such command/.test(missing.stderr)], [2, true]);
});

test("an interrupt removes the copy", async (t) => {
  const { turn, root, env, temporary } = bisectable(t, { a: "0" });
  await turn("change", { a: "1" });
  const child = spawn(process.execPath, [CLI, "bisect", "--", "/bin/sh", "-c", "echo; exec sleep 60"], {
    cwd: root,
    env,
  });
  await once(child.stderr, "data");
  child.kill("SIGINT");
  assert.deepEqual([(await once(child, "exit"))[0], readdirSync(temporary)], [2, []]);
});

test("a folder named like a drive goes back like any other", async (t) => {
  const { turn, bisect } = bisectable(t, { "c:/a": "good\n" });
  await turn("break", { "c:/a": "bad\n" });
  assert.match(bisect("grep -q good c:/a").stdout, /after turn 1\./);
});
