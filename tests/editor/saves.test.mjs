import assert from "node:assert/strict";
import { renameSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { scratch } from "../support/scratch.mjs";

const LINES = "1\n2\n3\n4\n5\n";

for (const seenFirstBy of ["no one", "a scan", "the command's end"]) {
  test(`a save during a command is the user's, when ${seenFirstBy} sees it before the editor says so`, async (t) => {
    const project = scratch(t, { a: LINES });
    const [agent, { workspace: editor }] = [project.host(), project.host()];
    await agent.beginTurn("one", "Build");
    const end = await agent.beginCall("one", { kind: "shell" });
    project.write({ a: `${LINES}agent\n` });
    await sleep(20);

    const beganAt = Date.now();
    await editor.beforeUserSave("a");
    await sleep(20);
    project.write({ a: `user\n${LINES}agent\n` });
    if (seenFirstBy === "a scan") await agent.workspace.catchUp();
    if (seenFirstBy === "the command's end") await end();
    await editor.afterUserSave("a", beganAt);
    if (seenFirstBy !== "the command's end") await end();

    const { turn } = await agent.endTurn("one");
    assert.equal((await agent.undo(turn)).verdict, "done");
    assert.equal(project.read("a"), `user\n${LINES}`);
  });
}

test("a rename in the editor is followed by an undo", async (t) => {
  const project = scratch(t, { a: LINES });
  const host = project.host();
  const turn = await host.shellTurn(() => project.write({ a: `${LINES}agent\n` }));
  await host.workspace.beforeUserSave(["a", "b"]);
  renameSync(project.at("a"), project.at("b"));
  await host.workspace.afterUserSave(["a", "b"]);
  assert.deepEqual(host.workspace.pendingRenames(), { a: "b" });
  await host.undo(turn);
  assert.deepEqual(["a", "b"].map(project.read), [undefined, LINES]);
});
