import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { REPOSITORY } from "../support/install.mjs";
import { scratch } from "../support/scratch.mjs";

test("the example host records, undoes and tells its model, in under 100 lines", (t) => {
  const project = scratch(t, { a: "old\n" });
  const input = "write a one\nsh echo two > a; echo b > b\nundo 1\nundo 2\nwrite c three\n";
  // Without the root's path mapping, "turnback/host" is the built package, as it is for any other host.
  const args = ["--import", "tsx", "examples/host.mts", project.root];
  const env = { ...project.env, TSX_TSCONFIG_PATH: "examples/tsconfig.json" };
  const { stdout, stderr } = spawnSync(process.execPath, args, {
    cwd: REPOSITORY,
    env,
    input,
    encoding: "utf8",
  });
  assert.equal(stderr, "");
  assert.match(
    stdout,
    /Turn 2: modified a, created b\nUndo 1: refused, conflict in a\nUndo 2: done\nThe model is told: .*"b".*Turn 3: created c/s,
  );
  assert.deepEqual(["a", "b", "c"].map(project.read), ["one\n", undefined, "three\n"]);
  assert.ok(readFileSync(`${REPOSITORY}/examples/host.mts`, "utf8").split("\n").length < 100);
});
