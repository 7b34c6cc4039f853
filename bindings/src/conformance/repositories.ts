/** Ignore rules and git. */
import assert from "node:assert/strict";
import { renameSync, statSync } from "node:fs";
import { type Plays, text } from "./stage.js";

export const repositories: Plays = {
  async "what the user ignores later is not in the way of a restore"(stage) {
    stage.write({ a: "a\n", "data/old.db": "old" });
    await stage.turn((agent) => agent.write("a", "agent\n"));
    stage.write({ ".gitignore": "data/\n", "data/x.db": "precious" });
    await stage.turn((agent) => agent.shell(() => {}));
    await stage.restore(1);
    stage.holds({ a: "a\n", ".gitignore": "data/\n", "data/x.db": "precious", "data/old.db": "old" });
  },

  async "a path that only comes into or goes out of view has not changed"(stage) {
    stage.write({
      ".gitignore": "was/\n*.bin\nmoved/\n",
      "was/a": "a\n",
      "x.bin": "\0\0\0",
      "will/b": "b\n",
      "moved/c": "c\n",
    });
    await stage.turn((agent) =>
      agent.shell(() => {
        stage.write({ ".gitignore": "will/\nmoved/\n" });
        renameSync(stage.at("moved"), stage.at("shown"));
      }),
    );
    await stage.lists(1, ["modified .gitignore"]);
    await stage.turn((agent) =>
      agent.shell(() => stage.write({ "was/a": "changed\n", "will/b": "changed\n" })),
    );
    await stage.lists(2, ["modified was/a"]);
    await stage.restore(1);
    stage.holds({ "was/a": "a\n", "x.bin": "\0\0\0", "will/b": "changed\n", "moved/c": "c\n" });
  },

  async "a folder that the user brings into view is captured before the next command"(stage) {
    stage.write({ ".gitignore": "data/\n", "data/a": "a\n" });
    await stage.turn(async (agent) => {
      await agent.shell(() => {});
      stage.write({ ".gitignore": "" });
      await agent.shell(() => stage.remove("data/a"));
    });
    await stage.undo(1);
    stage.holds({ "data/a": "a\n" });
  },

  async "a file is private from the moment that it is ignored"(stage) {
    await stage.turn((agent) => agent.write("local.json", "token\n"));
    const { review } = await stage.host();
    assert.deepEqual(await review.privatePaths({ paths: ["local.json"] }), []);
    stage.write({ ".gitignore": "local.json\n" });
    assert.deepEqual(await review.privatePaths({ paths: ["local.json"] }), ["local.json"]);
  },

  async "a change that was stashed while it was undone can be undone once it is back"(stage) {
    stage.write({ a: text(), b: text({}, "b"), old: text({}, "old") });
    stage.commitAll();
    await stage.turn((agent) =>
      agent.shell(() => {
        stage.write({ a: text({ 2: "agent" }), made: "made\n" });
        renameSync(stage.at("old"), stage.at("renamed"));
      }),
    );
    stage.git("stash -q -u");
    assert.deepEqual((await stage.undo(1)).files, []);
    stage.git("stash pop -q");
    stage.write({ a: text({ 2: "agent", 30: "hand" }) });
    await stage.undo(1);
    stage.holds({ a: text({ 30: "hand" }), made: undefined, old: text({}, "old"), renamed: undefined });
  },

  async "a committed change that git has put back can be undone again"(stage) {
    stage.write({ a: text() });
    await stage.turn((agent) => agent.shell(() => stage.write({ a: text({ 2: "agent" }) })));
    stage.commitAll();
    await stage.undo(1);
    stage.git("reset -q --hard");
    await stage.undo(1);
    stage.holds({ a: text() });
  },

  async "an undone change that the user types in again is the user's"(stage) {
    stage.write({ a: text() });
    await stage.turn((agent) => agent.shell(() => stage.write({ a: text({ 2: "agent" }), b: "b\n" })));
    stage.remove("b");
    await stage.undo(1);
    stage.write({ a: text({ 2: "agent", 30: "hand" }), b: "b\n" });
    await stage.undo(1);
    stage.holds({ a: text({ 2: "agent", 30: "hand" }), b: undefined });
  },

  async "an ignored folder that is set aside for a new one comes back"(stage) {
    stage.write({ ".gitignore": "data/\n", "data/notes": "mine\n" });
    await stage.turn((agent) =>
      agent.shell(() => {
        renameSync(stage.at("data"), stage.at("data-old"));
        stage.write({ "data/notes": "fresh\n", made: "made\n" });
      }),
    );
    await stage.lists(1, ["created data-old/notes", "created made"]);
    await stage.undo(1);
    stage.holds({ "data-old/notes": undefined, "data/notes": "mine\n", made: undefined });
  },

  async "ignored text comes back, and its conflict blocks nothing"(stage) {
    stage.write({ ".gitignore": ".env\n*.log\n", ".env": "KEY=1\n", "run.log": "one\n" });
    await stage.turn((agent) =>
      agent.shell(() => {
        stage.remove(".env");
        stage.write({ "run.log": "two\n" });
      }),
    );
    stage.write({ "run.log": "three\n" });
    const { obstacles } = await stage.undo(1, { force: true });
    assert.deepEqual(
      obstacles.map(({ path, blocking }) => [path, blocking]),
      [["run.log", false]],
    );
    stage.holds({ ".env": "KEY=1\n", "run.log": "three\n" });
    assert.deepEqual(await (await stage.host()).review.privatePaths({ paths: ["run.log", ".gitignore"] }), [
      "run.log",
    ]);
  },

  async "a file tool's edit in an ignored folder is recorded"(stage) {
    stage.write({ ".gitignore": "dist/\nout/\n", "dist/a.js": "old\n" });
    const before = stage.snapshot();
    await stage.turn(async (agent) => {
      await agent.write("dist/a.js", "new\n");
      await agent.write("out/deep/b.js", "made\n");
    });
    await stage.lists(1, ["modified dist/a.js", "created out/deep/b.js"]);
    await stage.undo(1);
    assert.deepEqual(stage.snapshot(), before);
  },

  async "installing, building and committing raise no question"(stage) {
    stage.write({ a: "a\n", ".gitignore": "dist/\n" });
    stage.commitAll();
    await stage.turn(async (agent) => {
      await agent.write("a", "agent\n");
      await agent.shell(() => {
        stage.write({ "node_modules/x/index.js": "x\n", "dist/out.js": "built\n" });
        stage.git("checkout -q -b feature");
        stage.git("commit -q -a -m change");
      });
    });
    await stage.lists(1, ["modified a kept"]);
    const repository = stage.snapshot(".git");
    await stage.undo(1);
    stage.holds({ a: "a\n", "node_modules/x/index.js": "x\n", "dist/out.js": "built\n" });
    assert.deepEqual(stage.snapshot(".git"), repository);
  },

  async "a command that switched branch is uncertain"(stage) {
    stage.write({ a: "first\n" });
    stage.commitAll();
    stage.git("branch old");
    stage.write({ a: "second\n" });
    stage.commitAll();
    await stage.turn((agent) => agent.shell(() => stage.git("checkout -q old")));
    const { obstacles } = await stage.refuses(1, ["uncertain a"]);
    assert.equal(obstacles[0]?.doubt, "branchMoved");
  },

  async "bystanders and the index are not touched"(stage) {
    stage.write({ a: "a\n", b: "b\n" });
    stage.commitAll();
    stage.write({ a: "staged\n" });
    stage.git("add a");
    stage.write({ a: "staged\nand not\n" });
    const bystanders = () => [
      stage.snapshot(".git"),
      statSync(stage.at("a")).ino,
      statSync(stage.at("a")).mtimeMs,
    ];
    const before = bystanders();
    await stage.turn((agent) => agent.write("b", "agent\n"));
    await stage.undo(1);
    await stage.redo();
    await stage.restore(1);
    assert.deepEqual(bystanders(), before);
  },

  async "edits in a submodule and a nested clone are undone, and no .git is written"(stage) {
    stage.write({ a: "a\n", "../library/s": "s\n" });
    stage.commitAll("../library");
    stage.commitAll();
    stage.git("submodule add -q ../library sub");
    stage.write({ "nested/n": "n\n" });
    stage.git("init -q", "nested");
    const before = stage.snapshot();
    await stage.turn((agent) =>
      agent.shell(() => stage.write({ a: "1\n", "sub/s": "2\n", "nested/n": "3\n" })),
    );
    for (const path of ["sub/s", "nested/n", "a"]) await stage.undo(1, { path });
    assert.deepEqual(stage.snapshot(), before);
  },

  async "a commit of a later turn's lines alone leaves the earlier turn pending"(stage) {
    stage.write({ a: text() });
    stage.commitAll();
    await stage.turn((agent) => agent.write("a", text({ 2: "unstaged" })));
    await stage.turn((agent) => agent.write("a", text({ 2: "unstaged", 25: "draft" })));
    await stage.turn((agent) => agent.write("a", text({ 2: "unstaged", 25: "final" })));
    stage.write({ a: text({ 25: "final" }) });
    stage.git("add a");
    stage.write({ a: text({ 2: "unstaged", 25: "final" }) });
    stage.git("commit -q -m part");
    await stage.lists(1, ["modified a"]);
    await stage.lists(2, ["modified a kept"]);
    await stage.lists(3, ["modified a kept"]);
  },

  async "a redo that had to leave an ignored file does not hide earlier undos"(stage) {
    stage.write({ ".gitignore": "*.log\n", "run.log": "one\n" });
    await stage.turn((agent) => agent.write("a", "first\n"));
    await stage.turn((agent) => agent.shell(() => stage.write({ b: "second\n", "run.log": "two\n" })));
    await stage.undo(1);
    await stage.undo(2);
    stage.write({ "run.log": "three\n" });
    await stage.redo();
    await stage.redo();
    stage.holds({ a: "first\n", b: "second\n", "run.log": "three\n" });
  },

  async "a deleted file is private once a rule ignores its name"(stage) {
    stage.write({ "early.conf": "password one\n", "sub/late.conf": "password two\n", open: "open\n" });
    await stage.turn((agent) => agent.shell(() => ["early.conf", "open"].map((path) => stage.remove(path))));
    await stage.turn((agent) =>
      agent.shell(() => {
        stage.remove("sub");
        stage.write({ ".gitignore": "*.conf\n" });
      }),
    );
    const paths = ["early.conf", "sub/late.conf"];
    assert.deepEqual(await (await stage.host()).review.privatePaths({ paths: [...paths, "open"] }), paths);
  },
};
