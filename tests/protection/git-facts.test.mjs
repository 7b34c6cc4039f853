// Losses in git beside the root's branches and stashes.
import assert from "node:assert/strict";
import { test } from "node:test";
import { projectWith } from "../losses/project.mjs";

function withNested(t) {
  const project = projectWith(t, { a: "a\n" });
  project.commitAll();
  project.shell(`git tag -am one old/v1; git init -q lib; cd lib; echo x > x; git add x; git commit -qm x
    git branch f; echo y > x; git stash -q`);
  return project;
}

for (const [command, kind] of [
  ["git tag -d old/v1", "tagChanged"],
  ["git tag -f old/v1", "tagChanged"],
  ["git -C lib stash drop", "stashDropped"],
  ["cd lib && git branch -D f", "branchDeleted"],
]) {
  test(`it is named, with the way back: ${command}`, (t) => {
    const project = withNested(t);
    const refs = () => project.shell("git for-each-ref; git -C lib for-each-ref");
    const before = refs();
    project.run(command);
    const { notices } = project.undo();
    assert.deepEqual(
      notices.map((it) => it.kind),
      [kind],
    );
    project.shell(notices[0].command);
    assert.equal(refs(), before);
  });
}

for (const command of ["rm -rf .git/objects/*", "rm -rf .git/objects", "rm -rf lib/.git/objects/*"]) {
  test(`lost objects are named: ${command}`, (t) => {
    const project = withNested(t);
    project.run(command);
    assert.match(project.cli(["log"]).stdout, /^[^!]*! Deleted the repository \.git\/objects[^!]*$/);
  });
}

test("a submodule is followed as a nested repository is", (t) => {
  const project = withNested(t);
  project.shell("git submodule -q add ./lib lib; git submodule -q absorbgitdirs; test -f lib/.git");
  project.run("git -C lib branch -D f");
  assert.match(project.cli(["log"]).stdout, /Deleted the branch f \(lib\)/);
});

test("what the user did in a nested repository between turns is no turn's", (t) => {
  const project = withNested(t);
  project.run("git -C lib gc -q; git gc -q");
  project.shell("git -C lib branch -D f");
  project.run("git -C lib gc -q");
  assert.doesNotMatch(project.cli(["log"]).stdout, /!/);
});
