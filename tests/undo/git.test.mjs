import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { scratch } from "../support/scratch.mjs";
import { filesOf } from "../support/turns.mjs";

const init = (cwd) => execFileSync("git", ["init", "-q"], { cwd });

test("a run heeds a change to the repository's exclude file", (t) => {
  const project = scratch(t, { "gen/a": "a\n" });
  init(project.root);
  project.write({ ".git/info/exclude": "gen/\n" });
  project.run("true");
  project.write({ ".git/info/exclude": "" });
  project.run("rm gen/a");
  assert.deepEqual(project.log().map(filesOf), [[], ["deleted gen/a"]]);
});

test("with no number, undo means a change that has come back, and the agent is told nothing", async (t) => {
  const project = scratch(t, { a: "old\n" });
  const host = project.host();
  await host.shellTurn(() => project.write({ earlier: "earlier\n" }));
  await host.shellTurn(() => project.write({ a: "agent\n" }));
  project.write({ a: "old\n" });
  assert.equal(project.log()[1].status, "undone");
  project.write({ a: "agent\n" });
  assert.equal(project.log()[1].status, "pending");
  assert.equal(await host.beginTurn("one", "next"), undefined);
  project.cli(["undo"]);
  assert.deepEqual([project.read("a"), project.read("earlier")], ["old\n", "earlier\n"]);
});

test("the log leads to the history from before a repository was made above", (t) => {
  const project = scratch(t, { "app/a": "old\n" });
  const cwd = project.at("app");
  project.run("echo agent > a", { cwd });
  init(project.root);
  project.run("echo b > b", { cwd });
  const { stderr } = project.cli(["log"], { cwd });
  const [, ceiling] = stderr.match(/set GIT_CEILING_DIRECTORIES to (.*) for the command/);
  project.cli(["undo"], { cwd, env: { ...project.env, GIT_CEILING_DIRECTORIES: ceiling } });
  assert.deepEqual([project.read("app/a"), project.read("app/b")], ["old\n", "b\n"]);
});

test("commits and checkouts are seen in a repository that keeps its refs in reftables", async (t) => {
  const project = scratch(t, { a: "old\n" });
  const git = (...args) =>
    spawnSync(
      "git",
      ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false", ...args],
      { cwd: project.root },
    );
  if (git("init", "--ref-format=reftable").status !== 0) return t.skip("this git has no reftables");
  git("add", "a");
  git("commit", "-m", "first");
  git("branch", "earlier");
  project.run("echo agent > a");
  git("commit", "-am", "second");
  // Git dates its log in whole seconds.
  await setTimeout(1100);
  project.run("git checkout -q earlier");
  project.run("git tag later; echo b > b");
  assert.deepEqual(
    project.log().map(({ files: [{ status, uncertain }] }) => [status, uncertain]),
    [
      ["undone", false],
      ["pending", true],
      ["pending", false],
    ],
  );
  git("checkout", "-");
  assert.equal(project.log()[0].status, "kept");
});
