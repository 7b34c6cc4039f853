import assert from "node:assert/strict";
import { renameSync } from "node:fs";
import { test } from "node:test";
import { lines, projectWith } from "../losses/project.mjs";
import { noticesOf } from "../support/turns.mjs";

const FACTS = "git for-each-ref; git symbolic-ref HEAD; git stash list --format=%H; git ls-files --stage";

for (const [setUp, script, kind] of [
  ["git branch spike", "git branch -qD spike", "branchDeleted"],
  ["echo b > a; git stash -q", "git stash drop -q", "stashDropped"],
  ["echo b > a; git add a; echo c > a", "git reset -q", "stagingChanged"],
  ["git commit -q --allow-empty -m two", "git reset -q --soft HEAD~", "branchMoved"],
]) {
  test(`${script} is named, with a command that takes it back`, (t) => {
    const project = projectWith(t, { a: "a\n" });
    project.commitAll();
    project.shell(setUp);
    const before = project.shell(FACTS);
    project.run(script);
    const [{ notices }] = project.log();
    assert.deepEqual(
      notices.map((notice) => notice.kind),
      [kind],
    );
    project.shell(notices[0].command);
    assert.equal(project.shell(FACTS), before);
  });
}

test("a deleted repository's files come back, and its history is named as lost", (t) => {
  const project = projectWith(t, { "lib/a": "a\n" });
  project.shell("git init -q lib");
  project.run("rm -rf lib");
  assert.deepEqual(noticesOf(project.undo()), ["repositoryDeleted lib/.git"]);
  assert.equal(project.read("lib/a"), "a\n");
});

test("a history follows its project through a rename", (t) => {
  const project = projectWith(t, { a: "a\n" });
  project.run("echo b > a");
  const renamed = `${project.root}-renamed`;
  renameSync(project.root, renamed);
  assert.equal(project.cli(["undo"], { cwd: renamed }).status, 0);
  assert.equal(project.read("../project-renamed/a"), "a\n");
});

test("committing a file that was moved with git and then edited leaves a clean index", (t) => {
  const project = projectWith(t, { a: lines(20) });
  project.commitAll();
  project.run("git mv a b; echo more >> b");
  assert.equal(project.cli(["commit", "1"]).status, 0);
  assert.equal(project.shell("git status --short"), "");
});
