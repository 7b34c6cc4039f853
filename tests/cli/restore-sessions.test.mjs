import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { createProject } from "../support/review-project.mjs";
import { CLI } from "../support/scratch.mjs";

test("restore names the other sessions' turns that stay, and --all-sessions takes them", async (t) => {
  const project = createProject(t);
  const other = project.as("codex", "other");
  await other.turn("Earlier", { "earlier.txt": "0\n" });
  await project.turn("Mine", { "a.txt": "a\n" });
  await other.turn("Talk", {});
  await other.turn("Later", { "b.txt": "b\n" });
  const restore = (...flags) =>
    spawnSync(process.execPath, [CLI, "restore", "2", ...flags], {
      cwd: project.root,
      env: project.env,
      encoding: "utf8",
    }).stdout;
  const files = () => ["earlier.txt", "a.txt", "b.txt"].map(project.read);

  assert.match(restore(), /other sessions stay \(--all-sessions .*\n {2}turn 4 {2}codex, session other\n/);
  assert.deepEqual(files(), ["0\n", undefined, "b\n"]);
  assert.doesNotMatch(restore("--all-sessions"), /other sessions/);
  assert.deepEqual(files(), ["0\n", undefined, undefined]);
});
