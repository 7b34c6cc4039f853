// The command line with no shell, links or modes, so that it runs on every system.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { test } from "node:test";
import { scratch } from "../support/scratch.mjs";
import { filesOf } from "../support/turns.mjs";

const recordScript = (project, script) =>
  assert.equal(project.cli(["run", "--", process.execPath, "-e", script]).status, 0);
const listed = (project) => project.log().map(filesOf);

test("a command's changes are listed, shown, undone by a native path and redone", (t) => {
  const project = scratch(t, { "src/it's 中文.txt": "one\r\ntwo\r\n", "gone/deep/a": "a\n", old: "moved\n" });
  const before = project.snapshot();
  recordScript(
    project,
    `fs.writeFileSync("src/it's 中文.txt", "one\\r\\n2\\r\\n"); fs.rmSync("gone", { recursive: true });` +
      `fs.mkdirSync("made"); fs.renameSync("old", "made/new")`,
  );
  const after = project.snapshot();
  assert.deepEqual(listed(project), [
    ["deleted gone/deep/a", "renamed made/new", "modified src/it's 中文.txt"],
  ]);
  assert.match(project.cli(["diff"]).stdout, /^-two\r\n\+2\r$/m);
  assert.match(project.cli(["why", `${join("src", "it's 中文.txt")}:2`]).stdout, /turn 1/i);

  const fromSubfolder = { cwd: project.at("src") };
  assert.equal(project.cli(["undo", "--file", join("..", "gone", "deep", "a")], fromSubfolder).status, 0);
  assert.equal(project.read("gone/deep/a"), "a\n");
  assert.equal(project.cli(["undo"]).status, 0);
  assert.deepEqual(project.snapshot(), before);
  assert.equal(project.cli(["redo", "1"]).status, 0);
  assert.deepEqual(project.snapshot(), after);
});

test("a file tool's path is one file however it is spelled", (t) => {
  const project = scratch(t, { "src/a.txt": "0\n" });
  const native = project.at("src/a.txt");
  const spellings = [native, native.replaceAll(sep, "/"), join("src", "a.txt")];
  if (process.platform === "win32") spellings.push(native.toLowerCase(), `\\\\?\\${native}`);
  for (const [index, file_path] of spellings.entries()) {
    const call = { tool_name: "Write", tool_use_id: `${index}`, tool_input: { file_path } };
    const hook = (hook_event_name) => {
      const input = JSON.stringify({ hook_event_name, session_id: "s", cwd: project.root, ...call });
      assert.equal(project.cli(["hook", "claude-code"], { input }).stderr, "");
    };
    hook("PreToolUse");
    project.write({ "src/a.txt": `${index + 1}\n` });
    hook("PostToolUse");
  }
  const [{ files, outside }] = project.log();
  assert.deepEqual(
    [...files, ...outside].map(({ path, edits }) => [path, edits.length]),
    [["src/a.txt", spellings.length]],
  );
  assert.equal(project.cli(["undo"]).status, 0);
  assert.equal(project.read("src/a.txt"), "0\n");
});

test("a store inside the workspace is neither recorded nor exported, and a secret is withheld", (t) => {
  const project = scratch(t, { a: "a\n", ".env": "KEY=hunter2\n" });
  mkdirSync(project.at("state"));
  project.env.TURNBACK_HOME = project.at("state");
  for (const word of ["first", "second"])
    recordScript(project, `for (const name of ["a", ".env"]) fs.appendFileSync(name, "${word}-word")`);
  assert.deepEqual(listed(project), Array(2).fill(["modified .env", "modified a"]));
  const page = join(project.folder, "turn.html");
  assert.equal(project.cli(["export", "-o", page]).status, 0);
  assert.deepEqual(
    ["second-word", "hunter2"].map((text) => readFileSync(page, "utf8").includes(text)),
    [true, false],
  );
  assert.match(project.cli(["forget", ".env"]).stdout, /Erased 2 edits/);
  assert.equal(project.cli(["gc"]).status, 0);
});

test("bisect finds the turn that broke a check", (t) => {
  const project = scratch(t, { "src/n": "0" });
  for (const value of [1, 2, 3, 4]) recordScript(project, `fs.writeFileSync("src/n", "${value}")`);
  const check = `process.exitCode = +(fs.readFileSync("src/n") > 2)`;
  assert.match(project.cli(["bisect", "--", process.execPath, "-e", check]).stdout, /Turn 3/);
});
