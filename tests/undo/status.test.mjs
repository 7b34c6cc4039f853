import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { renameSync, rmSync } from "node:fs";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { history, lines } from "../support/history.mjs";

const git = (project, command) =>
  execFileSync(
    "git",
    ["-c", "user.name=dev", "-c", "user.email=dev@example.invalid", ...command.split(" ")],
    {
      cwd: project.root,
    },
  );
const inRepository = (project) =>
  ["init -q", "add -A", "commit -qm base"].map((command) => git(project, command));
const two = [lines({}), lines({ 2: "one" }), lines({ 2: "one", 25: "two" })];

/** One event of Claude Code's. Gives what the model is told. */
function hook(project, hook_event_name, fields = {}) {
  const input = JSON.stringify({ session_id: "s", cwd: project.root, hook_event_name, ...fields });
  return project.cli(["hook", "claude-code"], { input }).stdout;
}

test("lines taken out by hand are undone, and a redo of their turn writes them back", (t) => {
  const project = history(t, "a", ["#\n", "#\n- A\n", "#\n- A\n- B\n"]);
  project.write({ a: "#\n- B\n" });
  assert.equal(project.statuses(), "undone pending");
  project.expect(0, "undo 1 --force", "#\n- B\n");
  project.expect(0, "redo 1", "#\n- A\n- B\n");
  assert.equal(project.statuses(), "pending pending");
});

test("lines that an editor brings back regain their status, and the next undo takes them", (t) => {
  const both = lines({ 2: "one", 25: "two" });
  const project = history(t, "a", [lines({}), both]);
  project.expect(0, "undo 1 --file a --hunk 1", lines({ 25: "two" }));
  project.write({ a: both });
  assert.equal(project.statuses(), "pending");
  project.expect(0, "keep 1");
  project.expect(0, "undo 1", lines({}));
  project.write({ a: both });
  assert.equal(project.statuses(), "kept");
});

test("lines that are written again belong to whoever wrote them", (t) => {
  const project = history(t, "a", two.slice(0, 2));
  project.expect(0, "undo 1");
  project.turn(two[1]);
  assert.equal(project.statuses(), "undone pending");
  project.expect(0, "undo 2");
  project.write({ a: lines({ 2: "one", 9: "hand" }) });
  assert.equal(project.statuses(), "undone undone");
});

test("a checkout undoes, and a stash brings back even into a file that has changed", (t) => {
  const project = history(t, "a", two, inRepository);
  git(project, "stash -q");
  assert.equal(project.statuses(), "undone undone");
  project.write({ a: lines({ 12: "hand" }) });
  git(project, "commit -qam hand");
  git(project, "stash pop -q");
  assert.equal(project.statuses(), "pending pending");
  git(project, "checkout -q a");
  assert.equal(project.statuses(), "undone undone");
});

test("a turn that reverts another is restored past, and its undo brings the other back", (t) => {
  const project = history(t, "a", [...two.slice(0, 2), lines({ 25: "two" })]);
  assert.equal(project.statuses(), "undone pending");
  project.expect(0, "restore 1", lines({}));
  project.expect(0, "redo", lines({ 25: "two" }));
  assert.equal(project.statuses(), "undone pending");
  project.expect(0, "undo 2", two[1]);
  assert.equal(project.statuses(), "pending undone");
});

test("a new file stays pending under a new name, and is undone once it is deleted", (t) => {
  const project = history(t, "a", [undefined, lines({})]);
  renameSync(project.at("a"), project.at("b"));
  assert.equal(project.statuses(), "pending");
  rmSync(project.at("b"));
  assert.equal(project.statuses(), "undone");
});

test("a renamed file's turns are found by its new name, and not those of what took the old one", async (t) => {
  const project = history(t, "a", [lines({}), lines({ 5: "one" })]);
  for (const [from, to] of ["ab", "bc"]) {
    renameSync(project.at(from), project.at(to));
    // A change in the same tick as a turn's start is listed with that turn.
    await setTimeout(100);
    project.run("echo more >> other");
  }
  project.expect(0, "undo --file c");
  assert.equal(project.read("c"), lines({}));
  project.run("echo new > a");
  assert.deepEqual(project.expect(0, "log --file c").match(/Turn \d/g), ["Turn 1"]);
});

test("a file is followed to its new name when another takes the old one", (t) => {
  const project = history(t, "index", [lines({}), lines({ 5: "one" })]);
  project.run("mkdir lib; mv index lib/impl");
  project.turn("export impl\n");
  assert.equal(project.statuses(), "pending pending pending");
  assert.match(project.expect(0, "diff 1 --file lib"), /^\+one$/m);
  project.expect(0, "undo 1 --file lib/impl", "export impl\n");
  assert.deepEqual([project.read("lib/impl"), project.statuses()], [lines({}), "undone pending pending"]);
  project.expect(0, "redo", "export impl\n");
  assert.equal(project.read("lib/impl"), lines({ 5: "one" }));
  project.write({ "lib/impl": lines({ 20: "mine" }) });
  assert.equal(project.statuses(), "undone pending pending");
});

test("a backup that takes a file's place for a moment is not that file", (t) => {
  const project = history(t, "a", [lines({}), lines({ 5: "one" })]);
  project.run("mv a a.old");
  project.turn(lines({ 5: "one", 20: "two" }));
  project.expect(0, "undo 1", lines({ 20: "two" }));
  assert.equal(project.read("a.old"), lines({ 5: "one" }));
});

test("after a restore, the redo of a turn brings back that turn alone", (t) => {
  const project = history(t, "a", two);
  project.run("mkdir d; echo n > d/n");
  project.expect(0, "restore 1");
  project.expect(0, "redo 2", lines({ 25: "two" }));
  assert.deepEqual([project.statuses(), project.read("d/n")], ["undone pending undone", undefined]);
  project.expect(0, "redo", two[2]);
  assert.deepEqual([project.statuses(), project.read("d/n")], ["pending pending pending", "n\n"]);
  project.expect(1, "redo");
});

test("a turn whose every hunk is decided is finished", (t) => {
  const project = history(t, "a", [lines({}), two[2]]);
  project.expect(0, "undo 1 --file a --hunk 1");
  assert.equal(project.log()[0].finished, false);
  project.expect(0, "keep 1");
  assert.equal(project.log()[0].finished, true);
  assert.doesNotMatch(project.expect(0, "log"), /partly decided/);
});

test("the agent is told of a redo, unless it never heard of the undo", (t) => {
  const project = history(t, "a", ["a\n"]);
  const call = { tool_name: "Bash", tool_use_id: "c", tool_input: { command: "./edit" } };
  const prompt = (prompt_id) => hook(project, "UserPromptSubmit", { prompt: "go", prompt_id });
  prompt("1");
  hook(project, "PreToolUse", call);
  project.write({ a: "b\n" });
  hook(project, "PostToolUse", call);
  hook(project, "Stop");
  project.expect(0, "undo 1");
  project.expect(0, "redo");
  assert.doesNotMatch(prompt("2"), /user/);
  project.expect(0, "undo 1");
  assert.match(prompt("3"), /The user undid/);
  project.expect(0, "redo");
  assert.match(prompt("4"), /The user brought back/);
  assert.doesNotMatch(prompt("5"), /user/);
});

for (const [rewrite, owner, afterUndo] of [
  ["f(1);\n", "the call's", "a\n"],
  ["f(2);\n", "the user's", "f(2);\n"],
])
  test(`${JSON.stringify(rewrite)} just after a call wrote f( 1 ) is ${owner}`, (t) => {
    const project = history(t, "a.js", ["a\n"]);
    const call = { tool_name: "Write", tool_use_id: "c", tool_input: { file_path: project.at("a.js") } };
    hook(project, "UserPromptSubmit", { prompt: "go" });
    hook(project, "PreToolUse", call);
    project.write({ "a.js": "f( 1 )\n" });
    hook(project, "PostToolUse", call);
    project.write({ "a.js": rewrite });
    hook(project, "Stop");
    assert.equal(project.log()[0].outside.length, owner === "the user's" ? 1 : 0);
    project.expect(owner === "the user's" ? 1 : 0, "undo", afterUndo);
  });

test("a change during a command that writes nowhere is the user's, or uncertain beside a background one", (t) => {
  const project = history(t, "a", ["a\n"]);
  const shell = (tool_use_id, command, during, tool_response = {}) => {
    const call = { tool_name: "Bash", tool_use_id, tool_input: { command } };
    hook(project, "PreToolUse", call);
    project.write(during);
    hook(project, "PostToolUse", { ...call, tool_response });
  };
  hook(project, "UserPromptSubmit", { prompt: "go" });
  shell("1", "sleep 1", { mine: "mine\n" });
  shell("2", "./generate", {}, { backgroundTaskId: "b" });
  shell("3", "sleep 1", { generated: "generated\n" });
  hook(project, "Stop");
  const [{ files, outside }] = project.log();
  assert.deepEqual(
    [outside.map(({ path }) => path), files.map(({ path, uncertain }) => [path, uncertain])],
    [["mine"], [["generated", true]]],
  );
});

test("committed work that a merge brings back is kept again", (t) => {
  const project = history(t, "a", [lines({})], inRepository);
  git(project, "switch -qc feature");
  project.turn(lines({ 2: "one" }));
  git(project, "commit -qam one");
  git(project, "switch -q -");
  project.turn(lines({ 25: "two" }));
  git(project, "commit -qam two");
  assert.equal(project.statuses(), "undone kept");
  git(project, "merge -q feature -m merge");
  assert.equal(project.statuses(), "kept kept");
  project.expect(0, "undo 1", lines({ 25: "two" }));
});

test("work that was formatted and then committed is kept", (t) => {
  const project = history(t, "a.js", ["a();\n", "a();\nb('x',2)\n"], inRepository);
  project.write({ "a.js": 'a();\nb(\n  "x",\n  2,\n);\n' });
  git(project, "commit -qam formatted");
  assert.equal(project.statuses(), "kept");
});

test("after a restore to a checkpoint, a turn's redo leaves the rest for the next redo", (t) => {
  const project = history(t, "a", two.slice(0, 2));
  project.expect(0, "checkpoint here");
  project.turn(two[2]);
  project.write({ a: lines({ 2: "one", 12: "mine", 25: "two" }) });
  project.expect(0, "undo 1", lines({ 12: "mine", 25: "two" }));
  project.expect(0, "restore --at here", two[1]);
  project.expect(0, "redo 2", two[2]);
  assert.equal(project.statuses(), "pending pending");
  project.expect(0, "redo", lines({ 12: "mine", 25: "two" }));
  assert.equal(project.statuses(), "undone pending");
});

test("a renamed file is undone by its new name, which the agent is told", (t) => {
  const project = history(t, "a", [two[0]]);
  const call = { tool_name: "Bash", tool_use_id: "one", tool_input: { command: "make" } };
  hook(project, "UserPromptSubmit", { prompt: "One" });
  hook(project, "PreToolUse", call);
  project.write({ a: two[1] });
  hook(project, "PostToolUse", call);
  hook(project, "Stop");
  renameSync(project.at("a"), project.at("b"));
  project.expect(0, "undo 1 --file b");
  assert.equal(project.read("b"), two[0]);
  assert.match(hook(project, "UserPromptSubmit", { prompt: "Two" }), /"a\\" \(now \\"b/);
});

test("the pending patch leaves out hunks that are kept or undone", (t) => {
  const project = history(t, "a", [lines({}), lines({ 2: "one", 14: "two", 26: "three" })]);
  project.expect(0, "keep 1 --file a --hunk 1");
  project.expect(0, "undo 1 --file a --hunk 3");
  assert.deepEqual(project.expect(0, "diff --pending").match(/^\+\w.*/gm), ["+two"]);
  assert.match(project.expect(0, "diff --pending --stat"), /1 file \+1 −1/);
});

test("edits to a renamed file stay pending when the rename is undone", (t) => {
  const project = history(t, "a", [two[0]]);
  project.cli(["run", "--", "mv", "a", "b"]);
  project.cli(["run", "--", "/bin/sh", "-c", "cat > b"], { input: two[1] });
  project.expect(0, "undo 1", two[1]);
  assert.equal(project.statuses(), "undone pending");
  project.expect(0, "undo 2", two[0]);
});

test("an edit is redone into a file whose rename was redone first", (t) => {
  const project = history(t, "a", two.slice(0, 2));
  project.cli(["run", "--", "mv", "a", "b"]);
  for (const command of ["undo 2", "undo 1", "redo 2", "redo 1"]) project.expect(0, command);
  assert.equal(project.read("b"), two[1]);
});

test("a turn is redone after its undo was made up for and git took it out again", (t) => {
  const project = history(t, "a", two.slice(0, 2), inRepository);
  for (const command of ["checkpoint here", "undo 1", "restore --at here"]) project.expect(0, command);
  git(project, "checkout -q a");
  project.expect(0, "redo 1", two[1]);
});

test("list items keep their statuses through a stash, and a turn right after it", (t) => {
  const list = (items) => `x = [${[...items].join(", ")}]\n`;
  const project = history(t, "a.py", ["z", "za", "zab", "zabc"].map(list), inRepository);
  project.expect(0, "undo 2", list("zac"));
  project.turn(list("zacd"));
  git(project, "stash -q");
  assert.equal(project.statuses(), "undone undone undone undone");
  git(project, "stash pop -q");
  project.turn(list("zacde"));
  assert.equal(project.statuses(), "pending undone pending pending pending");
  project.write({ "a.py": list("zade") });
  assert.equal(project.statuses(), "pending undone undone pending pending");
});
