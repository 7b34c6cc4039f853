// Each further agent's payloads go through `turnback hook`, while the test plays its tools on real files.
// Cursor's and VS Code's follow their published forms; the others were captured.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { scratch } from "../support/scratch.mjs";
import { filesOf, uncertainOf } from "../support/turns.mjs";

const START = { "edit.txt": "let a = 1\nlet b = 2\n" };

function play(project, input) {
  if (typeof input === "string") return project.write({ "p.txt": "p\n" });
  const {
    command,
    file_path,
    filePath,
    path = file_path ?? filePath,
    file_text,
    content = file_text,
  } = input;
  const { old_str, old_string = old_str, new_str, new_string = new_str } = input;
  const name = path && resolve(project.root, path).slice(project.root.length + 1);
  // A command that was interrupted got no further than its wait.
  if (command)
    spawnSync("/bin/sh", ["-c", command.replace(/^sleep 1;|; sleep.*/, "")], { cwd: project.root });
  if (content) project.write({ [name]: content });
  if (project.read(name ?? "-")?.includes(old_string))
    project.write({ [name]: project.read(name).replace(old_string, new_string) });
}

/** Gives each answer, by its event. The user undoes `new.txt` before the second prompt. */
function replay(project, agent, capture) {
  const text = readFileSync(new URL(`../fixtures/agents/${capture}.jsonl`, import.meta.url), "utf8");
  const answers = [];
  for (const input of text.replaceAll("/home/dev/project", project.root).trim().split("\n")) {
    const { hookEventName, hook_event_name: event = hookEventName, tool_input } = JSON.parse(input);
    if (input.includes("Second prompt") && project.read("new.txt"))
      project.cli(["undo", "--file", "new.txt"]);
    const { status, stdout, stderr } = project.cli(["hook", agent], { input, cwd: project.folder });
    assert.deepEqual([status, stderr], [0, ""]);
    assert.doesNotMatch(stdout, /could not record/);
    answers.push([event, JSON.parse(stdout || "{}")]);
    if (/^(PreToolUse|BeforeTool)$/i.test(event)) play(project, tool_input);
  }
  return answers;
}

const nested = (answer) => answer.hookSpecificOutput?.additionalContext;
const CAPTURED = [
  ["modified edit.txt", "created failed.txt", "created new.txt", "created shell.txt"],
  ["created a.txt", "created b.txt"],
];
const PUBLISHED = [["created failed.txt", "created new.txt"], []];

for (const [capture, agent, files, event, contextOf] of [
  ["gemini", "gemini", CAPTURED, "BeforeAgent", nested],
  ["copilot", "copilot", CAPTURED, "UserPromptSubmit", (answer) => answer.additionalContext],
  ["qwen", "qwen", CAPTURED, "UserPromptSubmit", nested],
  ["kimi", "kimi", CAPTURED, "UserPromptSubmit", nested],
  ["cursor", "cursor", PUBLISHED, "postToolUse", (answer) => answer.additional_context],
  ["vscode", "copilot", PUBLISHED, "PreToolUse", nested],
]) {
  test(`${capture}: two turns are recorded and undone, and the agent hears once of an undo`, (t) => {
    const project = scratch(t, START);
    const before = project.snapshot();
    const answers = replay(project, agent, `${capture}-hooks`);
    const turns = project.log();
    assert.deepEqual(turns.map(filesOf), files);
    assert.deepEqual(turns.flatMap(uncertainOf), []);
    assert.deepEqual(
      turns.map((turn) => [turn.agent, turn.prompt]),
      ["First prompt", "Second prompt"].map((prompt) => [agent, prompt]),
    );
    const told = answers.filter(([, answer]) => /The user undid.*new\.txt/s.test(contextOf(answer)));
    assert.deepEqual(
      told.map(([name]) => name),
      [event],
    );
    for (const _ of files.filter((list) => list.length)) assert.equal(project.cli(["undo"]).status, 0);
    assert.deepEqual(project.snapshot(), before);
  });
}

for (const [agent, count] of Object.entries({ gemini: 4, copilot: 4, qwen: 4, kimi: 4 })) {
  test(`${agent}: an interrupted command's file is listed in its turn`, (t) => {
    const project = scratch(t, START);
    replay(project, agent, `${agent}-hooks-lifecycle`);
    const turns = project.log();
    assert.deepEqual([turns.length, turns[0].interrupted], [count, true]);
    assert.deepEqual(filesOf(turns[0]), ["created started.txt"]);
  });
}

test("copilot: a patch that is reported as Edit names its files", (t) => {
  const project = scratch(t, START);
  const answers = replay(project, "copilot", "copilot-hooks-patch");
  assert.deepEqual(project.log().map(filesOf), [["created p.txt"]]);
  assert.match(JSON.stringify(answers), /sha256/);
});

test("gemini: in a mode that reports no calls, a turn's changes are listed as uncertain", (t) => {
  const project = scratch(t, START);
  const send = (hook_event_name) =>
    project.cli(["hook", "gemini"], {
      input: JSON.stringify({ hook_event_name, session_id: "s", cwd: project.root, prompt: "go" }),
    });
  send("BeforeAgent");
  project.write({ "made.txt": "made\n" });
  send("AfterAgent");
  assert.deepEqual(project.log().map(uncertainOf), [["made.txt"]]);
});

test("an agent that also runs Claude Code's hooks is not recorded through them", (t) => {
  const project = scratch(t, START);
  for (const capture of ["copilot", "vscode", "cursor"]) replay(project, "claude-code", `${capture}-hooks`);
  assert.deepEqual(project.log(), []);
});

test("no account detail of a payload is stored", (t) => {
  const project = scratch(t, START);
  replay(project, "cursor", "cursor-hooks");
  const files = readdirSync(project.home, { recursive: true }).filter((path) =>
    /\.(json|db|db-wal)$/.test(path),
  );
  const stored = files.map((path) => readFileSync(join(project.home, path), "latin1")).join();
  assert.deepEqual([stored.includes("First prompt"), stored.includes("example.invalid")], [true, false]);
});

test("like commands with no ids that run side by side are each recorded", (t) => {
  const project = scratch(t);
  const send = (hook_event_name) => {
    const call = { tool_name: "Bash", tool_input: { command: "make" }, prompt: "go" };
    const input = JSON.stringify({ hook_event_name, session_id: "s", cwd: project.root, ...call });
    project.cli(["hook", "copilot"], { input });
  };
  for (const event of ["UserPromptSubmit", "PreToolUse", "PreToolUse"]) send(event);
  for (const name of ["a", "b"]) {
    project.write({ [name]: `${name}\n` });
    send("PostToolUse");
  }
  send("Stop");
  assert.deepEqual(
    [project.log().map(filesOf), project.log().map(uncertainOf)],
    [[["created a", "created b"]], [[]]],
  );
});
