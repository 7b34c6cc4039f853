import assert from "node:assert/strict";
import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { scratch } from "../support/scratch.mjs";

const PAGE = 8192;

/** With all of the history in its one file. */
function storeOf(project) {
  project.cli(["gc"]);
  const stores = join(project.home, "workspaces");
  const path = join(stores, readdirSync(stores)[0], "history.db");
  for (const side of ["wal", "shm"]) rmSync(`${path}-${side}`, { force: true });
  return path;
}

function wipePageWith(bytes, text) {
  const start = Math.floor(bytes.indexOf(text) / PAGE) * PAGE;
  assert.ok(start > 0);
  return bytes.fill(0xff, start, start + PAGE);
}

function repair(project) {
  assert.match(project.cli(["doctor"]).stdout, /doctor --repair/);
  return project.cli(["doctor", "--repair"]);
}

for (const [damage, harm] of Object.entries({
  "cut in half": (bytes) => bytes.subarray(0, bytes.length / 2),
  "no database at all": () => Buffer.alloc(9000, "x"),
})) {
  test(`with a store that is ${damage}, run still runs; after a repair it records again`, (t) => {
    const project = scratch(t);
    project.run("echo 1 > a");
    const path = storeOf(project);
    const damaged = harm(readFileSync(path));
    writeFileSync(path, damaged);
    const { status, stderr } = project.run("echo ran > ran; exit 7");
    assert.deepEqual([status, project.read("ran")], [7, "ran\n"]);
    assert.match(stderr, /not recorded.*doctor --repair/);

    const repaired = repair(project);
    assert.equal(repaired.status, 0, repaired.stdout + repaired.stderr);
    assert.ok(readFileSync(/is now (.*);/.exec(repaired.stdout)[1]).equals(damaged));
    project.run("echo 2 > a");
    assert.equal(project.cli(["undo"]).status, 0);
    assert.deepEqual([project.read("a"), project.read("ran")], ["1\n", "ran\n"]);
  });
}

test("a repair keeps the turns on both sides of a bad page, and they can be undone", (t) => {
  const project = scratch(t);
  for (let turn = 1; turn <= 12; turn++) {
    project.cli([
      "run",
      "-m",
      `step ${turn} ${"x".repeat(2500)}`,
      "--",
      "/bin/sh",
      "-c",
      `echo ${turn} > f${turn}`,
    ]);
  }
  const path = storeOf(project);
  writeFileSync(path, wipePageWith(readFileSync(path), '"prompt":"step 6 '));
  assert.equal(repair(project).status, 0);
  const turns = project.log().map(({ turn }) => turn);
  assert.ok(turns.length >= 9 && !turns.includes(6), String(turns));
  for (const turn of [1, 12]) assert.equal(project.cli(["undo", String(turn)]).status, 0);
  assert.deepEqual(["f1", "f6", "f12"].map(project.read), [undefined, "6\n", undefined]);
});

test("a damaged store of format 1 is repaired too", (t) => {
  const project = scratch(t);
  project.run("true");
  const path = storeOf(project);
  const fixture = (name) => new URL(`../fixtures/store-format-1/${name}`, import.meta.url);
  copyFileSync(fixture("history.db"), path);
  // Its second page holds single values, none of which is part of a turn.
  writeFileSync(path, readFileSync(path).fill(0xff, PAGE, 2 * PAGE));
  assert.equal(repair(project).status, 0);
  const facts = ({ turn, prompt, added, removed }) => [turn, prompt, added, removed];
  assert.deepEqual(
    project.log().map(facts),
    JSON.parse(readFileSync(fixture("expected.json"))).log.map(facts),
  );
});

test("a sound store is left alone", (t) => {
  const project = scratch(t);
  project.run("echo 1 > a");
  assert.doesNotMatch(project.cli(["doctor", "--repair"]).stdout, /Repair/);
  assert.ok(readdirSync(join(storeOf(project), "..")).every((name) => !name.startsWith("damaged")));
});
