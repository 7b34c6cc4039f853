import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { test } from "node:test";
import { scratch } from "../support/scratch.mjs";
import { filesOf, uncertainOf } from "../support/turns.mjs";

const START = {
  ".gitignore": "data/\n",
  "data/notes": "my notes\n",
  "../downloads/paper": "a paper\n",
  old: "old\n",
};

test("a file moved in from out of view is not removed unasked", (t) => {
  const project = scratch(t, START);
  if (!statSync(project.at("old")).birthtimeMs) return t.skip("this file system keeps no birth times");
  project.run("mv data/notes ../downloads/paper .; echo made > made");
  assert.deepEqual(uncertainOf(project.log()[0]), ["notes", "paper"]);

  const refused = project.cli(["undo"]);
  assert.equal(refused.status, 1);
  assert.match(refused.stdout, /paper .*moved in/);
  assert.equal(project.cli(["undo", "--partial"]).status, 0);
  assert.deepEqual(["notes", "paper", "made"].map(project.read), ["my notes\n", "a paper\n", undefined]);
  assert.equal(project.cli(["undo", "--uncertain"]).status, 0);
  assert.equal(project.read("paper"), undefined);
});

for (const [script, files] of [
  ["echo new > ../downloads/made; mv ../downloads/made .", ["created made"]],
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
