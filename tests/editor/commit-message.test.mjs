import assert from "node:assert/strict";
import { test } from "node:test";
import { plainGit } from "../support/git.mjs";
import { scratch } from "../support/scratch.mjs";

function repository(t) {
  const project = scratch(t);
  const git = (...args) => {
    const { status, stderr } = plainGit(project.root, [
      "-c",
      "user.name=T",
      "-c",
      "user.email=t@example.com",
      ...args,
    ]);
    assert.equal(status, 0, String(stderr));
  };
  git("init", "-q");
  const host = project.host();
  async function turn(prompt, files, { keep = true } = {}) {
    await host.beginTurn("one", prompt);
    const end = await host.beginCall("one", { kind: "shell" });
    project.write(files);
    await end();
    const { turn } = await host.endTurn("one");
    if (keep) await host.review.keep({ scope: { kind: "turn", turn } });
  }
  return { project, git, turn, draft: () => host.workspace.draftCommitMessage() };
}

test("only kept turns are drafted, under the prompt of the largest", async (t) => {
  const { turn, draft } = repository(t);
  await turn("Still pending", { p: "1" }, { keep: false });
  assert.equal(draft(), undefined);
  await turn("\n# Fix the typo.\n\nIt is in the heading.", { a: "1" });
  assert.equal(draft(), "Fix the typo\n\nFiles: a");
  await turn("添加解析器。", { "src/解析 器.ts": "1", b: "1" });
  assert.equal(draft(), "添加解析器\n\n- Fix the typo (a)\n- 添加解析器 (b, src/解析 器.ts)");
});

test("what is committed is left out, even once the file is changed again", async (t) => {
  const { project, git, turn, draft } = repository(t);
  await turn("First", { a: "1", z: "1" });
  await turn("Second", { b: "1" });
  git("add", "a", "z");
  assert.equal(draft(), "First\n\nFiles: a, z", "with files staged, only those count");
  git("commit", "-qm", "First");
  project.write({ a: "by hand", z: "by hand" });
  assert.equal(draft(), "Second\n\nFiles: b");
});

test("a long prompt is cut at a word, and an empty one gives way to the files", async (t) => {
  const { git, turn, draft } = repository(t);
  await turn("", { a: "1" });
  assert.equal(draft(), "Update a\n\nFiles: a");
  await turn("word ".repeat(30), { b: "1" });
  git("add", "b");
  assert.equal(draft(), `${"word ".repeat(14).trim()}…\n\n- ${"word ".repeat(30)}(b)`);
});
