// A turn reaches into worktrees, other repositories and paths that lie in neither.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { filesOf } from "../support/turns.mjs";
import { git, setUp, storedText } from "./neighbours.mjs";

for (const command of [
  "cd ../web && sed -i s/old/new/ y",
  "(cd ../web; sh -c 'printf x | dd of=y')",
  "git -C ../web rm -q y",
  "rm ../w*/y",
  "git --git-dir=../web/.git --work-tree ../web rm -q y",
  'cd "$(git rev-parse --show-toplevel)/../web" && rm y',
  "echo new > link/y",
  "mv ../web/y /dev/null/none || : > ../web/y",
]) {
  test(`a sibling repository keeps its own part of the turn: ${command}`, (t) => {
    const { project, session, at, read, logIn } = setUp(t);
    symlinkSync(at("web"), project.at("link"));
    session.turn("change both", "echo A > a", command);
    assert.deepEqual(project.log().map(filesOf), [["modified a"]]);
    assert.deepEqual(
      logIn("web").map(({ prompt, files, endedAt }) => [
        prompt,
        files.map(({ path }) => path),
        Boolean(endedAt),
      ]),
      [["change both", ["y"], true]],
    );
    assert.match(project.cli(["log"]).stdout, /In .*web, as its turn 1:\n +[MD] y\b/);
    assert.match(project.cli(["undo"]).stdout, /Also changed .*web.*turnback undo 1 --file \S+web/);
    assert.deepEqual([project.read("a"), read("web/y") === "old\n"], ["a\n", false]);
    assert.equal(project.cli(["undo", "1", "--file", "../web"]).status, 0);
    assert.equal(read("web/y"), "old\n");
    assert.match(session.prompt("next"), /In .*web: The user undid/);
  });
}

test("a file tool's edit in another repository reaches none of this one's exports", (t) => {
  const { project, session, at, read } = setUp(t);
  session.prompt("go");
  session.shell("echo A > a");
  session.call("Write", { file_path: at("web/y"), content: "theirs\n" }, () =>
    writeFileSync(at("web/y"), "theirs\n"),
  );
  session.send("Stop");
  assert.deepEqual(project.log().map(filesOf), [["modified a"]]);
  assert.deepEqual(project.log()[0].parts.map(filesOf), [["modified y"]]);
  project.cli(["export", "-o", at("page.html")]);
  assert.equal(read("page.html").includes(createHash("sha256").update("theirs\n").digest("hex")), false);
  assert.equal(project.cli(["undo", "--file", "../web/y"]).status, 0);
  assert.equal(read("web/y"), "old\n");
  assert.equal(project.cli(["redo", "--file", "../web/y"]).status, 0);
  assert.match(project.cli(["diff", "--file", "../web/y"]).stdout, /^\+theirs$/m);
});

test("a bare undo does not pass over a turn that changed only another workspace", (t) => {
  const { project, session } = setUp(t);
  session.turn("here", "echo A > a");
  session.turn("there", "rm ../web/y");
  assert.doesNotMatch(project.cli(["log", "-n", "1"]).stdout, /no files changed/);
  const { status, stdout } = project.cli(["undo"]);
  assert.deepEqual([status, project.read("a")], [1, "A\n"]);
  assert.match(stdout, /turnback undo 2 --file \S+web/);
});

test("what a command only reads is not captured, nor is a home or shared folder", (t) => {
  const { session, stores, project } = setUp(t);
  session.turn(
    "look",
    "cp ../web/y ../notes/n.md . && git -C ../web log > log",
    "cd ~ && make",
    "cd /tmp && true",
  );
  assert.deepEqual(stores(), ["project"]);
  assert.deepEqual(project.log().map(filesOf), [["created log", "created n.md", "created y"]]);
});

test("outside paths that a command aims at come back", (t) => {
  const { project, session, read } = setUp(t);
  session.turn(
    "tidy",
    "mv ../notes/n.md .",
    "rm -r ../notes/deep",
    "echo more >> ~/.profile",
    "cp a ../notes",
  );
  assert.match(project.cli(["undo"]).stdout, /Left as it is:.*notes\/deep\/d\.csv/s);
  assert.equal(project.cli(["undo", "--file", "../notes", "--file", "../user", "--file", "n.md"]).status, 0);
  assert.deepEqual(["notes/n.md", "notes/deep/d.csv", "user/.profile", "notes/a", "project/n.md"].map(read), [
    "note\n",
    "1\n",
    "mine\n",
    undefined,
    undefined,
  ]);
});

test("turnback run reaches as far as an agent's command", (t) => {
  const { project, read } = setUp(t);
  project.cli(["run", "--", "rm", "../notes/n.md", "../web/y"]);
  for (const file of ["../notes/n.md", "../web/y"]) project.cli(["undo", "--file", file]);
  assert.deepEqual(["notes/n.md", "web/y"].map(read), ["note\n", "old\n"]);
});

test("an outside file with a secret's name is named, and never stored", (t) => {
  const { project, session, at } = setUp(t);
  writeFileSync(at("notes/.env"), "KEY=hunter2\n");
  session.turn("tidy", "rm ../notes/.env");
  assert.match(project.cli(["log"]).stdout, /notes\/\.env.*not captured/);
  assert.match(project.cli(["doctor"]).stdout, /1 turn, 1 version,/);
});

test("a folder that holds too much to capture is named", (t) => {
  const { project, session, at, stores } = setUp(t);
  writeFileSync(at("notes/huge"), "");
  truncateSync(at("notes/huge"), 2 ** 30);
  session.turn("tidy", "rm -r ../notes");
  assert.match(project.cli(["log"]).stdout, /May have changed .*notes, which holds too much/);
  assert.deepEqual(stores(), ["project"]);
});

test("a session follows its agent into an added folder", (t) => {
  const { project, session, at, read } = setUp(t);
  session.cwd = at("notes");
  session.turn("tidy", "python3 -c 'import os; os.remove(\"n.md\")'");
  assert.equal(project.cli(["undo"], { cwd: at("notes") }).status, 0);
  assert.equal(read("notes/n.md"), "note\n");
});

test("work in a worktree is the worktree's, and a save in the main one meanwhile is the user's", (t) => {
  const { project, session, logIn } = setUp(t);
  git(project.root, "worktree", "add", "trees/x");
  session.cwd = project.at("trees/x");
  session.prompt("go");
  session.call("Bash", { command: "make" }, () => project.write({ "trees/x/a": "agent\n", a: "by hand\n" }));
  session.shell("echo agent > ../../b");
  // The user interrupts, and prompts again.
  session.prompt("again");
  assert.deepEqual(project.log().map(filesOf), [["created b"], []]);
  assert.deepEqual(
    logIn("project/trees/x").map((turn) => [filesOf(turn), turn.interrupted]),
    [[["modified a"], true]],
  );
});

for (const command of [
  "git worktree remove --force trees/x",
  "git worktree remove --force x",
  "rm -rf trees",
]) {
  test(`the files of a worktree that is removed come back: ${command}`, (t) => {
    const { project, session } = setUp(t);
    git(project.root, "worktree", "add", "trees/x");
    project.write({ "trees/x/precious": "work\n" });
    session.turn("clean up", command);
    assert.match(project.cli(["log"]).stdout, /D precious/);
    assert.equal(project.cli(["undo", "--file", "trees/x/precious"]).status, 0);
    assert.equal(project.read("trees/x/precious"), "work\n");
  });
}

test("a save during a command that can write nowhere is the user's", (t) => {
  const { project, session } = setUp(t);
  session.prompt("wait");
  session.call("Bash", { command: "sleep 30 && git status" }, () => project.write({ a: "by hand\n" }));
  session.send("Stop");
  assert.deepEqual(project.log().map(filesOf), [[]]);
});

test("while a project is paused nothing is stored, by any host", async (t) => {
  const { project, session } = setUp(t);
  session.turn("before", "echo 1 > a");
  assert.match(project.cli(["pause"]).stdout, /is paused/);
  session.turn("confidential", "echo 2 > a", "rm ../web/y");
  assert.match(project.run("echo confidential > b").stderr, /not recorded/);
  const event = { agent: "host", session: "h", action: { kind: "turnStart", prompt: "confidential" } };
  assert.equal((await project.host().workspace.record(event)).turn, undefined);
  assert.match(project.cli(["log"]).stderr, /paused/);
  assert.doesNotMatch(storedText(project), /confidential/);
  assert.match(project.cli(["resume"]).stdout, /resumed/);
  session.turn("after", "echo 3 > c");
  assert.deepEqual(project.log().map(filesOf), [["modified a"], ["created c"]]);
});

test("a paused or excluded place is not captured from another project", (t) => {
  const { project, session, at, stores } = setUp(t);
  project.cli(["pause"], { cwd: at("web") });
  assert.equal(project.cli(["config", "exclude", JSON.stringify([at("notes")])]).status, 0);
  session.turn("go", "rm ../web/y ../notes/n.md", "cd ../notes && make");
  assert.deepEqual([stores(), project.log().map(filesOf)], [["project"], [[]]]);
  assert.equal(project.cli(["resume"], { cwd: at("notes") }).status, 1);
});

test("excluded paths in a project are never stored, even if a tool names them", (t) => {
  const { project, session } = setUp(t);
  project.write({ "patients/1.csv": "confidential\n", "b.dump": "confidential\n" });
  project.cli(["config", "exclude", JSON.stringify([project.at("patients"), "*.dump"])]);
  session.prompt("go");
  session.shell("echo A > a; echo more >> b.dump; rm patients/1.csv");
  session.call("Write", { file_path: project.at("patients/2.csv") }, () =>
    project.write({ "patients/2.csv": "2" }),
  );
  assert.deepEqual(project.log().map(filesOf), [["modified a"]]);
  assert.match(project.cli(["doctor"]).stdout, /1 turn, 2 versions,/);
});
