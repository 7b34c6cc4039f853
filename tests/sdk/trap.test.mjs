import assert from "node:assert/strict";
import realFs from "node:fs";
import { test } from "node:test";
import { scratch } from "../support/scratch.mjs";

/** The engine reads an error's code where it catches nothing, so this unwinds the wasm stack as a trap does. */
const FATAL = {
  get code() {
    throw new Error("the ground gave way");
  },
};

test("a trap in the middle of an undo rolls it back, and every workspace goes on", async (t) => {
  const [project, other] = [scratch(t, { a: "a\n", b: "b\n" }), scratch(t, { c: "c\n" })];
  let renamesLeft = Infinity;
  const renameSync = (...paths) => {
    if (renamesLeft-- === 0) throw FATAL;
    realFs.renameSync(...paths);
  };
  const [host, bystander] = [project.host({ fs: { ...realFs, renameSync } }), other.host()];
  const before = project.snapshot();
  await host.shellTurn(() => project.write({ a: "agent\n", b: "agent\n" }));
  await bystander.shellTurn(() => other.write({ c: "agent\n" }));
  const after = project.snapshot();

  renamesLeft = 1;
  await assert.rejects(host.undo(1), { kind: "failure", message: /rolled back: the ground gave way/ });
  assert.deepEqual(project.snapshot(), after);

  assert.equal((await host.undo(1)).verdict, "done");
  assert.deepEqual(project.snapshot(), before);
  assert.equal((await bystander.undo(1)).verdict, "done");
  assert.equal(other.read("c"), "c\n");
});
