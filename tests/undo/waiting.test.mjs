import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { scratch } from "../support/scratch.mjs";

async function saveDuringPrompt(t) {
  const project = scratch(t, { a: "old\n" });
  const host = project.host({ resident: true });
  await host.beginTurn("one", "a prompt");
  const end = await host.beginCall("one", { kind: "write", path: project.at("a") });
  project.write({ a: "saved meanwhile\n" });
  await setTimeout(1500);
  return { project, host, end };
}

test("a save during a file tool's permission prompt comes back, even if the tool then deletes the file", async (t) => {
  const { project, host, end } = await saveDuringPrompt(t);
  rmSync(project.at("a"));
  await end();
  assert.equal((await host.undo(1)).verdict, "done");
  assert.equal(project.read("a"), "saved meanwhile\n");
});

test("if that call is denied, the save stays the user's", async (t) => {
  const { host } = await saveDuringPrompt(t);
  await host.endTurn("one");
  const [{ files, outside }] = await host.review.log({});
  assert.deepEqual([files, outside.map(({ path }) => path)], [[], ["a"]]);
});

test("a tool that is only slow to report its end keeps its edit", async (t) => {
  const { host, end } = await saveDuringPrompt(t);
  await end();
  const [{ files, outside }] = await host.review.log({});
  assert.deepEqual([files.map(({ path, uncertain }) => [path, uncertain]), outside], [[["a", false]], []]);
});
