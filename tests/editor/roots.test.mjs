import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { openWorkspace, recordedRootsAround } from "turnback/host";
import { scratch } from "../support/scratch.mjs";

test("a folder finds the history it lies in and those inside it, and creates none", async (t) => {
  const { root, home, at } = scratch(t, { "app/src/a": "", "app2/a": "", "lib/a": "" });
  assert.deepEqual(recordedRootsAround(root, home), []);
  assert.equal(existsSync(home), false);
  for (const name of ["app", "app2"]) await openWorkspace(at(name), { home, exact: true }).close();
  assert.deepEqual(recordedRootsAround(root, home).sort(), [at("app"), at("app2")]);
  assert.deepEqual(recordedRootsAround(at("app"), home), [at("app")]);
  assert.deepEqual(recordedRootsAround(at("app/src"), home), [at("app")]);
  assert.deepEqual(recordedRootsAround(at("lib"), home), []);
});
