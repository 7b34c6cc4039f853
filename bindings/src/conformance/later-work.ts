/** What came after a change survives its undo. */
import assert from "node:assert/strict";
import { appendFileSync, renameSync, symlinkSync } from "node:fs";
import { type Plays, text } from "./stage.js";

export const laterWork: Plays = {
  async "a hand edit survives"(stage) {
    stage.write({ a: text() });
    await stage.turn((agent) => agent.write("a", text({ 2: "agent" })));
    stage.write({ a: text({ 2: "agent", 25: "hand" }) });
    await stage.undo(1);
    stage.holds({ a: text({ 25: "hand" }) });
  },

  async "a later turn survives"(stage) {
    stage.write({ a: text() });
    await stage.turn((agent) => agent.write("a", text({ 2: "first" })));
    await stage.turn((agent) => agent.write("a", `above\n${text({ 2: "first", 25: "second" })}`));
    await stage.undo(1);
    stage.holds({ a: `above\n${text({ 25: "second" })}` });
  },

  async "a hand edit between two edits of a turn is neither shown nor undone"(stage) {
    stage.write({ a: text() });
    await stage.turn(async (agent) => {
      await agent.write("a", text({ 2: "first" }));
      stage.write({ a: text({ 2: "first", 15: "hand" }) });
      await agent.write("a", text({ 2: "first", 15: "hand", 30: "second" }));
    });
    const { added, removed, outside } = await stage.summary(1);
    assert.deepEqual([added, removed, outside.map(({ path }) => path)], [2, 2, ["a"]]);
    await stage.undo(1);
    stage.holds({ a: text({ 15: "hand" }) });
  },

  async "a created file that the user extended stays"(stage) {
    await stage.turn((agent) => agent.shell(() => stage.write({ n: "n\n", o: "o\n" })));
    appendFileSync(stage.at("n"), "mine\n");
    await stage.refuses(1, ["conflict n"]);
    await stage.undo(1, { partial: true });
    stage.holds({ n: "n\nmine\n", o: undefined });
  },

  async "a conflict names the lines and who changed them"(stage) {
    stage.write({ a: text() });
    await stage.turn((agent) => agent.write("a", text({ 20: "first" })));
    await stage.turn((agent) => agent.write("a", text({ 20: "second" })));
    await stage.turn((agent) => agent.write("a", text({ 5: "third", 20: "second" })));
    const { obstacles, remedies } = await stage.refuses(1, ["conflict a"]);
    assert.deepEqual(
      obstacles[0]?.overlaps.map(({ lines, written, current, wanted }) => [lines, written, current, wanted]),
      [[{ start: 19, count: 1 }, "first\n", "second\n", "line 20\n"]],
    );
    assert.deepEqual(
      [obstacles[0]?.by.map(({ turn }) => turn), remedies],
      [[2], ["withLater", "merge", "force"]],
    );
    await stage.undo(1, { force: true });
    stage.holds({ a: text({ 5: "third" }) });
  },

  async "a restart writes nothing, and what was done meanwhile stands"(stage) {
    stage.write({ a: "old\n" });
    await stage.turn((agent) => agent.shell(() => stage.write({ a: "agent\n", b: "new\n" })));
    await stage.quit();
    stage.write({ a: "rewritten\n" });
    stage.remove("b");
    await stage.refuses(1, ["conflict a"]);
    stage.holds({ a: "rewritten\n", b: undefined });
  },

  async "redo after a restart brings back what a forced restore overwrote"(stage) {
    stage.write({ a: text() });
    await stage.turn((agent) => agent.write("a", text({ 2: "agent" })));
    stage.write({ a: text({ 2: "hand" }) });
    await stage.restore(1, { force: true });
    stage.holds({ a: text() });
    await stage.quit();
    await stage.redo();
    stage.holds({ a: text({ 2: "hand" }) });
    await stage.lists(1, ["modified a"]);
  },

  async "redo spares a hand edit made after the undo"(stage) {
    stage.write({ a: text() });
    await stage.turn((agent) => agent.write("a", text({ 2: "agent" })));
    await stage.undo(1);
    stage.write({ a: text({ 30: "hand" }) });
    await stage.redo();
    stage.holds({ a: text({ 2: "agent", 30: "hand" }) });
  },

  async "restore takes the session's later turns, and no other session's"(stage) {
    stage.write({ a: text() });
    await stage.turn((agent) => agent.write("a", text({ 2: "first" })));
    await stage.turn((agent) => agent.write("a", text({ 2: "first", 20: "other" })), "two");
    await stage.turn((agent) => agent.write("a", text({ 2: "again", 20: "other", 30: "third" })));
    await stage.restore(1);
    stage.holds({ a: text({ 20: "other" }) });
    await stage.lists(2, ["modified a"]);
    await stage.lists(3, ["modified a undone"]);
  },

  async "undoing a rename carries later edits back to the old name"(stage) {
    stage.write({ a: text() });
    await stage.turn((agent) => agent.shell(() => renameSync(stage.at("a"), stage.at("b"))));
    await stage.lists(1, ["renamed b"]);
    stage.write({ b: text({ 9: "hand" }) });
    await stage.undo(1);
    stage.holds({ a: text({ 9: "hand" }), b: undefined });
    await stage.redo();
    stage.holds({ a: undefined, b: text({ 9: "hand" }) });
  },

  async "a folder is renamed back whole, and what was added since is named as staying"(stage) {
    stage.write({ "app/src/a": text(), "app/src/node_modules/b": "b\n", "lib/c": "c\n" });
    await stage.turn((agent) =>
      agent.shell(() => {
        renameSync(stage.at("app"), stage.at("web"));
        renameSync(stage.at("lib"), stage.at("core"));
      }),
    );
    stage.write({ "web/mine": "mine\n" });
    const { obstacles } = await stage.undo(1);
    assert.deepEqual(
      obstacles.map(({ reason, path }) => `${reason} ${path}`),
      ["leftovers web"],
    );
    stage.holds({
      "app/src/a": text(),
      "app/src/node_modules/b": "b\n",
      "web/mine": "mine\n",
      "lib/c": "c\n",
      core: undefined,
    });
  },

  async "an edit is undone in a file that was renamed since"(stage) {
    stage.write({ a: text() });
    await stage.turn((agent) => agent.write("a", text({ 2: "agent" })));
    await stage.turn((agent) => agent.shell(() => renameSync(stage.at("a"), stage.at("b"))));
    await stage.undo(1);
    stage.holds({ a: undefined, b: text() });
  },

  async "an undo follows a rename that the user has only just made"(stage) {
    stage.write({ a: text() });
    await stage.turn((agent) => agent.write("a", text({ 2: "agent" })));
    await stage.turn((agent) => agent.shell(() => stage.write({ new: text({}, "new") })));
    await stage.quit();
    renameSync(stage.at("a"), stage.at("b"));
    renameSync(stage.at("new"), stage.at("adopted"));
    await stage.refuses(2, ["conflict adopted"]);
    await stage.undo(1);
    stage.holds({ a: undefined, b: text() });
  },

  async "a new file that was renamed since is a conflict, and not gone already"(stage) {
    await stage.turn((agent) => agent.write("a", text()));
    await stage.turn((agent) => agent.shell(() => renameSync(stage.at("a"), stage.at("b"))));
    const { obstacles } = await stage.refuses(1, ["conflict b"]);
    assert.equal(obstacles[0]?.by[0]?.turn, 2);
    await stage.undo(1, { force: true });
    stage.holds({ a: undefined, b: undefined });
    await stage.redo();
    stage.holds({ a: undefined, b: text() });
    await stage.restore(1);
    stage.holds({ a: undefined, b: undefined });
  },

  async "a redo of one file finds the latest undo of that file"(stage) {
    await stage.turn((agent) => agent.write("a", "first\n"));
    await stage.turn((agent) => agent.write("b", "second\n"));
    await stage.restore(2);
    await stage.undo(1);
    await stage.redo({ path: "b" });
    stage.holds({ a: undefined, b: "second\n" });
  },

  async "a folder that a turn made stays while the user's file is in it"(stage) {
    await stage.turn((agent) => agent.write("made/deep/a", "agent\n"));
    stage.write({ "made/mine": "hand\n" });
    await stage.undo(1);
    assert.deepEqual(Object.keys(stage.snapshot()), ["made", "made/mine"]);
  },

  async "nothing is written through a link that has replaced a folder"(stage) {
    stage.write({ "d/a": "old\n", "../elsewhere/keep": "theirs\n" });
    await stage.turn((agent) => agent.shell(() => stage.remove("d/a")));
    stage.remove("d");
    symlinkSync(stage.at("../elsewhere"), stage.at("d"), "junction");
    await stage.refuses(1, ["obstructed d/a"], { force: true });
    assert.deepEqual(Object.keys(stage.snapshot("../elsewhere")), ["keep"]);
  },
};
