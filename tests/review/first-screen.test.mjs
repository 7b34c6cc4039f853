import assert from "node:assert/strict";
import { test } from "node:test";
import { inTreeOrder } from "turnback/view";
import { createProject, numbered, post } from "../support/review-project.mjs";

const VISIT = { settings: { locale: "en" }, room: { wide: true, height: 865 } };

test("the first screen holds what is in sight, and follows the history", async (t) => {
  const project = createProject(t);
  await project.turn("First", { "m.txt": numbered(5000) });
  const { url } = await project.review();
  const drawn = async (visit) => (await post(url, "/first-screen", { ...VISIT, ...visit })).html;
  assert.match(await drawn(), />line 40</);
  assert.doesNotMatch(await drawn(), />line 100</);
  assert.match(await drawn({ room: { wide: true, height: 2865 } }), />line 140</);
  assert.match(await drawn({ settings: { locale: "zh" } }), /撤销/);
  await drawn();
  await project.turn("Second", { "a.txt": "later\n" });
  assert.match(await drawn(), />later</);
  assert.match(await drawn({ turn: 9 }), /Loading/);
});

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
