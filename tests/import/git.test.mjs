import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { test } from "node:test";
import { claudeRows } from "../support/agent-logs.mjs";
import { importing } from "./project.mjs";

const START = Date.UTC(2025, 0, 1);

function repository(t, files) {
  const project = importing(t, files);
  const git = (args, more) => {
    const env = { ...process.env, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1", ...more };
    return execFileSync("git", args, { cwd: project.root, env });
  };
  git(["init", "-q"]);
  git(["config", "user.email", "me@example.com"]);
  git(["config", "user.name", "Me"]);
  const commit = (second, changed, more) => {
    project.write(changed);
    git(["add", "-A"]);
    git(["commit", "-qm", "Work"], {
      GIT_AUTHOR_DATE: new Date(START + second * 1000).toISOString(),
      ...more,
    });
  };
  commit(-100, {});
  return { ...project, commit, ...claudeRows(project.root, "s", START) };
}

test("a turn with no edits in its log shows the commits made while it ran", async (t) => {
  const project = repository(t, { "a b.txt": "1\n2\n", gone: "x\n", "old name": "same\n" });
  const { prompt, shell, end, commit } = project;
  project.put("s.jsonl", [...prompt("Go"), ...shell("sed"), ...end(), ...prompt("Thanks"), ...end()]);
  project.put(
    "beside.jsonl",
    ((rows) => [...rows.prompt("Hm"), ...rows.end()])(claudeRows(project.root, "b", START + 500)),
  );
  for (const path of ["gone", "old name"]) rmSync(project.at(path));
  commit(2, { "a b.txt": "1\ntwo\n", "new name": "same\n", "logo.png": Buffer.of(0, 1) });
  commit(3, { "a b.txt": "1\ntwo\n3\n" });
  commit(60, { later: "x\n" });

  const { sessions } = await project.import({ git: false, dryRun: true });
  assert.deepEqual(
    sessions.flatMap(({ files }) => files),
    [],
  );
  assert.deepEqual(await project.imported(), [
    ["M a b.txt +2 -1", "D gone +0 -1", "A logo.png +0 -0", "R old name > new name +0 -0"],
    [],
    [],
  ]);
  const [turn] = await project.turns();
  assert.deepEqual([turn.source, turn.files[0].uncertain], ["git", true]);
  assert.equal(project.cli(["undo", "1", "--force", "--uncertain"]).status, 1);
});

test("a commit of an earlier turn's edits does not count them again", async (t) => {
  const project = repository(t, { a: "1\n", b: "1\n" });
  const { prompt, shell, write, end, commit } = project;
  const first = [...prompt("Edit"), ...write("a", "2\n", "1\n"), ...end()];
  project.put("s.jsonl", first);
  await project.import();
  project.put("s.jsonl", [
    ...first,
    ...[...prompt("Add"), ...write("c", "1\n"), ...end()],
    ...[...prompt("Commit"), ...shell("git commit"), ...end()],
    ...[...prompt("Again"), ...shell("sed; git commit"), ...end()],
  ]);
  commit(10, { a: "2\n", b: "2\n", c: "1\n" });
  commit(14, { a: "3\n" });
  assert.deepEqual(await project.imported(), [["M a +1 -1"], ["A c +1 -0"], ["M b +1 -1"], ["M a +1 -1"]]);
});

test("a colleague's commit that was pulled later goes to no turn", async (t) => {
  const project = repository(t, { a: "1\n" });
  const { prompt, shell, end, commit } = project;
  project.put("s.jsonl", [...prompt("Go"), ...shell("ls"), ...end()]);
  commit(2, { a: "2\n" }, { GIT_AUTHOR_EMAIL: "other@example.com", GIT_REFLOG_ACTION: "pull" });
  assert.deepEqual(await project.imported(), [[]]);
});

test("a file that Codex added over a committed one gets no counts", async (t) => {
  const project = repository(t, { "src/new.txt": "was here\n" });
  project.putFixture("codex");
  assert.deepEqual((await project.imported())[0].slice(-2), [
    "A src/heredoc.txt +1 -0",
    "M src/new.txt +0 -0 ?",
  ]);
});
