/** Keeping, undoing piece by piece, and what the agent is told. */
import assert from "node:assert/strict";
import { type Plays, text } from "./stage.js";

const ORDERS = ["123", "132", "213", "231", "312", "321"];

export const reviewState: Plays = {
  async "an edit after a keep is pending on its own"(stage) {
    await stage.turn((agent) => agent.write("a", "v1\n"));
    await stage.keep(1);
    await stage.turn((agent) => agent.write("a", "v2\n"));
    const { changes } = await (await stage.host()).review.changes({ scope: { kind: "pending" } });
    assert.deepEqual(
      changes.map(({ turns, kind }) => [turns, kind]),
      [[[2], "modified"]],
    );
    await stage.undo(2);
    stage.holds({ a: "v1\n" });
    await stage.undo(1);
    stage.holds({ a: undefined });
  },

  async "hunks are undone and kept in any order"(stage) {
    const all = (content: string) => Object.fromEntries(ORDERS.map((order) => [order, content]));
    stage.write(all(text()));
    await stage.turn((agent) =>
      agent.shell(() => stage.write(all(text({ 2: "one\nmore", 20: "two", 38: "three" })))),
    );
    for (const path of ORDERS) {
      for (const hunk of [...path].map(Number))
        await (hunk === 2 ? stage.keep(1, { path, hunk }) : stage.undo(1, { path, hunk }));
    }
    stage.holds(all(text({ 20: "two" })));
    const { review } = await stage.host();
    for (const { hunks } of (await review.changes({ scope: { kind: "turn", turn: 1 } })).changes) {
      assert.deepEqual(
        hunks.map(({ status }) => status),
        ["undone", "kept", "undone"],
      );
    }
    assert.deepEqual((await review.changes({ scope: { kind: "pending" } })).changes, []);
  },

  async "a request from an outdated view or preview is refused"(stage) {
    stage.write({ a: text() });
    await stage.turn((agent) => agent.write("a", text({ 2: "one", 20: "two" })));
    const { review } = await stage.host();
    const scope = { kind: "turn", turn: 1 } as const;
    const view = (await review.changes({ scope })).changes[0]?.view;
    const { digest } = await stage.undo(1, { dryRun: true });
    await stage.undo(1, { path: "a", hunk: 1, view });
    assert.equal((await review.undo({ scope, path: "a", hunk: 2, view })).verdict, "stale");
    assert.equal((await review.undo({ scope, expect: digest })).verdict, "stale");
    stage.holds({ a: text({ 20: "two" }) });
  },

  async "one edit of several is undone, and then the rest"(stage) {
    stage.write({ a: text() });
    await stage.turn(async (agent) => {
      await agent.write("a", text({ 2: "one" }));
      await agent.write("a", text({ 2: "one", 20: "two" }));
      await agent.write("a", text({ 2: "one", 20: "two", 30: "three" }));
    });
    const edit = (await stage.summary(1)).files[0]?.edits[1] ?? 0;
    await stage.undo(1, { scope: { kind: "edit", edit } });
    stage.holds({ a: text({ 2: "one", 30: "three" }) });
    await stage.lists(1, ["modified a mixed"]);
    await stage.undo(1);
    stage.holds({ a: text() });
  },

  async "edits that cancel out are not listed"(stage) {
    stage.write({ a: "a\n" });
    await stage.turn(async (agent) => {
      await agent.shell(() => stage.write({ a: "changed\n", scratch: "x\n" }));
      await agent.write("a", "a\n");
      await agent.shell(() => stage.remove("scratch"));
    });
    await stage.lists(1, []);
  },

  async "one file of an undone turn is redone"(stage) {
    await stage.turn((agent) => agent.shell(() => stage.write({ "d/a": "a\n", b: "b\n" })));
    await stage.undo(1);
    await stage.redo({ turn: 1, path: "d/a" });
    stage.holds({ "d/a": "a\n", b: undefined });
    await stage.lists(1, ["created d/a", "created b undone"]);
    await stage.redo();
    await stage.lists(1, ["created d/a", "created b"]);
    assert.equal((await (await stage.host()).review.status({})).canRedo, false);
  },

  async "the agent is told once what the user undid"(stage) {
    await stage.turn((agent) => agent.shell(() => stage.write({ "a.txt": "a\n", "b.txt": "b\n" })));
    await stage.undo(1, { path: "a.txt" });
    assert.equal(await stage.turn(async () => {}, "two"), undefined);
    const note = await stage.turn(async () => {});
    assert.match(note ?? "", /a\.txt/);
    assert.doesNotMatch(note ?? "", /b\.txt/);
    assert.equal(await stage.turn(async () => {}), undefined);
  },
};
