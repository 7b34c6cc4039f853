/** Whose change it was. */
import assert from "node:assert/strict";
import { chmodSync, renameSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { type Plays, text } from "./stage.js";

export const attribution: Plays = {
  async "a shell command's changes of every sort are its own"(stage) {
    stage.write({ edited: "old\n", removed: "gone\n", moved: text(), secret: "s\n", script: "#!/bin/sh\n" });
    chmodSync(stage.at("removed"), 0o755);
    chmodSync(stage.at("secret"), 0o600);
    const before = stage.snapshot();
    await stage.turn((agent) =>
      agent.shell(() => {
        stage.write({ edited: "new\n", secret: "t\n", redirected: "out\n" });
        stage.remove("removed");
        renameSync(stage.at("moved"), stage.at("there"));
        chmodSync(stage.at("script"), 0o555);
      }),
    );
    await stage.lists(1, [
      "modified edited",
      "modified secret",
      "modified script",
      "created redirected",
      "deleted removed",
      "renamed there",
    ]);
    await stage.undo(1);
    assert.deepEqual(stage.snapshot(), before);
  },

  async "a change between calls is listed apart, and undone only by name"(stage) {
    stage.write({ a: "a\n", b: "b\n" });
    await stage.turn(async (agent) => {
      await agent.shell(() => stage.write({ a: "agent\n" }));
      stage.write({ b: "hand\n" });
      await agent.shell(() => {});
    });
    await stage.lists(1, ["modified a"]);
    await stage.undo(1);
    stage.holds({ a: "a\n", b: "hand\n" });
    await stage.undo(1, { path: "b" });
    stage.holds({ b: "b\n" });
  },

  async "an interrupted command's changes are uncertain"(stage) {
    stage.write({ b: "b\n" });
    const host = await stage.host();
    await host.beginTurn("one", "a prompt");
    await host.beginCall("one", { kind: "shell" });
    stage.write({ during: "half\n" });
    await stage.refuses(1, ["uncertain during"]);
    await stage.lists(1, ["created during?"]);
    stage.write({ b: "hand\n" });
    await stage.undo(1, { uncertain: true });
    stage.holds({ during: undefined, b: "hand\n" });
  },

  async "a denied call closes at the session's next event"(stage) {
    stage.write({ a: "a\n", b: "b\n" });
    await stage.turn(async (agent) => {
      await (await stage.host()).beginCall("one", { kind: "shell" });
      await agent.write("a", "agent\n");
      stage.write({ b: "hand\n" });
    });
    await stage.lists(1, ["modified a"]);
  },

  async "a save during a permission prompt is the user's"(stage) {
    stage.write({ a: "a\n", b: "b\n" });
    await stage.turn(async () => {
      const end = await (await stage.host()).beginCall("one", { kind: "shell" });
      stage.write({ b: "hand\n" });
      await setTimeout(1500);
      stage.write({ a: "agent\n" });
      await end(5);
    });
    await stage.undo(1);
    stage.holds({ a: "a\n", b: "hand\n" });
  },

  async "parallel calls of one turn are all the agent's"(stage) {
    await stage.turn(async () => {
      const host = await stage.host();
      const endFirst = await host.beginCall("one", { kind: "shell" });
      stage.write({ early: "1\n" });
      const endSecond = await host.beginCall("one", { kind: "shell" });
      stage.write({ both: "2\n" });
      await endSecond();
      stage.write({ late: "3\n" });
      await (await host.beginCall("one", { kind: "shell" }))();
      await endFirst();
    });
    await stage.lists(1, ["created early", "created both", "created late"]);
  },

  async "a file tool keeps its edit while another session's command runs"(stage) {
    stage.write({ a: "a\n", b: "b\n" });
    await stage.turn((first) =>
      first.shell(async () => {
        stage.write({ a: "first\n" });
        await stage.turn((second) => second.write("b", "second\n"), "two");
      }),
    );
    await stage.undo(1);
    stage.holds({ a: "a\n", b: "second\n" });
  },

  async "a change during two sessions' commands is uncertain in both"(stage) {
    await stage.turn((first) =>
      first.shell(() => stage.turn((second) => second.shell(() => stage.write({ a: "whose\n" })), "two")),
    );
    await stage.lists(1, ["created a?"]);
    await stage.lists(2, ["created a?"]);
    await stage.refuses(1, ["uncertain a"]);
  },

  async "a command that was taken to be over claims what another turn has listed meanwhile"(stage) {
    await stage.turn((first) =>
      first.shell(async () => {
        // A parallel call leaves the first one looking as if it had been denied.
        await first.shell(() => {});
        await setTimeout(20);
        await stage.turn(async (second) => {
          stage.write({ between: "first\n" });
          await second.shell(() => stage.write({ during: "whose\n" }));
          await second.write("named", "second\n");
        }, "two");
        await stage.summary(2);
      }),
    );
    await stage.lists(1, ["created between", "created during?"]);
    await stage.lists(2, ["created during?", "created named"]);
    assert.deepEqual((await stage.summary(2)).outside, []);
  },

  async "commands that overlap share a change, whichever of them were taken to be over"(stage) {
    const host = await stage.host();
    const ends = [];
    for (const session of ["one", "two", "three", "four"]) {
      await host.beginTurn(session, "a prompt");
      ends.push(await host.beginCall(session, { kind: "shell" }));
      if (ends.length < 4) await (await host.beginCall(session, { kind: "shell" }))();
    }
    await setTimeout(20);
    stage.write({ a: "whose\n" });
    await stage.turn(async () => {}, "five");
    for (const end of ends) await end();
    for (const turn of [1, 2, 3, 4]) await stage.lists(turn, ["created a?"]);
  },

  async "an edit outside the root is shown, and undone only by name"(stage) {
    stage.write({ a: "a\n", "../other/notes": "old\n" });
    await stage.turn(async (agent) => {
      await agent.write("a", "agent\n");
      await agent.write("../other/notes", "new\n");
    });
    const outside = (await stage.summary(1)).files.find((file) => file.outsideRoot);
    await stage.undo(1);
    stage.holds({ a: "a\n", "../other/notes": "new\n" });
    await stage.undo(1, { path: outside?.path });
    stage.holds({ "../other/notes": "old\n" });
  },
};
