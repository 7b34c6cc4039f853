import assert from "node:assert/strict";
import { test } from "node:test";
import { inTreeOrder } from "turnback/view";
import { createProject, numbered } from "../support/review-project.mjs";

test("the first files of a set are those of the whole set, renames included", async (t) => {
  const project = createProject(t, { "z.txt": numbered(9) });
  const made = Array.from({ length: 30 }, (_, index) => [`d${index % 3}/f${index}`, `${index}\n`]);
  await project.turn("Work", { ...Object.fromEntries(made), "z.txt": undefined, "a/moved.txt": numbered(9) });
  const changes = (request) =>
    project.workspace.review.changes({ scope: { kind: "turn", turn: 1 }, ...request });
  const [few, whole] = [await changes({ first: 5 }), await changes()];
  assert.deepEqual(inTreeOrder(few.changes), inTreeOrder(whole.changes).slice(0, 5));
  assert.deepEqual([few.changes[0].from, few.partial], ["z.txt", true]);
  assert.deepEqual(await changes({ first: 40 }), whole);
});
