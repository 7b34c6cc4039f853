import assert from "node:assert/strict";
import { test } from "node:test";
import { projectWith } from "../losses/project.mjs";

for (const [where, script] of [
  ["on disk", "true"],
  ["staged", "git add -A"],
  ["staged alone", "git add -A; rm .gitattributes d/.gitattributes"],
]) {
  test(`commit stores what git add would, with attributes that are ${where}`, (t) => {
    const project = projectWith(t, { a: "a\n" });
    project.commitAll();
    project.write({ ".gitattributes": "*.sec filter=rot\n", "d/.gitattributes": "*.txt text eol=crlf\n" });
    project.shell(`${script}; for way in clean smudge; do git config filter.rot.$way 'tr a-z n-za-m'; done`);
    project.run("echo plain > d/n.sec; printf 'a\\r\\n' > d/x.txt");
    assert.equal(project.cli(["commit", "1"]).status, 0);
    assert.equal(project.shell("git show HEAD:d/n.sec HEAD:d/x.txt"), "cynva\na\n");
    assert.equal(project.shell("git ls-tree -r --name-only HEAD"), "a\nd/n.sec\nd/x.txt\n");
  });
}
