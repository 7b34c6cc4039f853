import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { test } from "node:test";
import { scratch } from "../support/scratch.mjs";
import { filesOf, uncertainOf } from "../support/turns.mjs";

const START = {
  ".gitignore": "data/\n",
  "data/notes": "my notes\n",
  "node_modules/lib/patched.js": "my patch\n",
  "../downloads/paper": "a paper\n",
  old: "old\n",
};

test("a file moved out of an ignored folder is moved back", (t) => {
  const project = scratch(t, START);
  const before = project.snapshot();
  project.run("mv data/notes .");
  assert.equal(project.cli(["undo"]).status, 0);
  assert.deepEqual(project.snapshot(), before);
});

test("a file moved in from where nothing is stored is not removed unasked", (t) => {
  const project = scratch(t, START);
  if (!statSync(project.at("old")).birthtimeMs) return t.skip("this file system keeps no birth times");
  project.write({ "../move.sh": "mv node_modules/lib/patched.js ../downloads/paper .; echo made > made" });
  project.run("sh ../move.sh");
  assert.deepEqual(uncertainOf(project.log()[0]), ["paper", "patched.js"]);

  const refused = project.cli(["undo"]);
  assert.equal(refused.status, 1);
  assert.match(refused.stdout, /paper .*moved in/);
  assert.equal(project.cli(["undo", "--partial"]).status, 0);
  assert.deepEqual(["patched.js", "paper", "made"].map(project.read), ["my patch\n", "a paper\n", undefined]);
  assert.equal(project.cli(["undo", "--uncertain"]).status, 0);
  assert.equal(project.read("paper"), undefined);
});

for (const [script, files] of [
  ["cp -p data/notes copy; ln ../downloads/paper link", ["created copy", "created link"]],
  ["mv old new; echo rewritten > new; echo made > made", ["created made", "created new", "deleted old"]],
  ["mv old old.bak; echo fresh > old", ["modified old", "created old.bak"]],
]) {
  test(`no question is raised by: ${script}`, (t) => {
    const project = scratch(t, START);
    project.run(script);
    const [turn] = project.log();
    assert.deepEqual([filesOf(turn), uncertainOf(turn)], [files, []]);
  });
}
