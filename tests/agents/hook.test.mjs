import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { startLineProcess } from "../support/line-process.mjs";
import { CLI, OPEN_FILES_STAY, scratch } from "../support/scratch.mjs";
import { filesOf } from "../support/turns.mjs";

const payload = (hook_event_name, cwd, more) => ({ hook_event_name, cwd, session_id: "s", ...more });
const shellCall = (tool_use_id) => ({ tool_name: "Bash", tool_use_id, tool_input: { command: "true" } });

/** The two ways in, as a function that sends a payload and gives the hook's output. */
const TRANSPORTS = {
  "turnback hook": async (project) => async (fields) =>
    project.cli(["hook", "codex"], { input: JSON.stringify(fields), cwd: project.folder }).stdout,
  async "turnback mcp"(project) {
    const { request } = await startServer(project);
    return async (fields) =>
      (await request("tools/call", { name: "codex-hook", arguments: fields })).content[0].text;
  },
};

async function startServer({ folder, env, closeAfterwards }) {
  const server = closeAfterwards(startLineProcess(process.execPath, [CLI, "mcp"], { cwd: folder, env }));
  const clientInfo = { name: "test", version: "0" };
  await server.request("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo });
  return server;
}

for (const [name, connect] of Object.entries(TRANSPORTS)) {
  test(`${name}: the workspace stays where the session began, whatever cwd says later`, async (t) => {
    const project = scratch(t, { "sub/a": "", "nested/.git/HEAD": "ref: refs/heads/main\n" });
    const send = await connect(project);
    await send(payload("UserPromptSubmit", project.root, { prompt: "go" }));
    for (const [index, cwd] of [
      project.at("sub"),
      project.at("nested"),
      project.folder,
      project.at("gone"),
    ].entries()) {
      await send(payload("SessionStart", cwd, { source: index < 2 ? "resume" : "compact" }));
      await send(payload("PreToolUse", cwd, shellCall(`k${index}`)));
      project.write({ [`${index}.txt`]: `${index}\n` });
      await send(payload("PostToolUse", cwd, shellCall(`k${index}`)));
    }
    assert.deepEqual(project.log().map(filesOf), [
      ["created 0.txt", "created 1.txt", "created 2.txt", "created 3.txt"],
    ]);
  });

  test(`${name}: a session resumed in another project is recorded there`, async (t) => {
    const project = scratch(t);
    const other = join(project.folder, "other");
    mkdirSync(other);
    const send = await connect(project);
    await send(payload("UserPromptSubmit", other, { prompt: "there" }));
    await send(payload("SessionStart", project.root, { source: "resume" }));
    await send(payload("UserPromptSubmit", project.root, { prompt: "here" }));
    assert.deepEqual(
      project.log().map(({ prompt }) => prompt),
      ["here"],
    );
  });

  test(`${name}: recording goes on after the stores are removed`, { skip: OPEN_FILES_STAY }, async (t) => {
    const project = scratch(t, { a: "1\n" });
    const send = await connect(project);
    await send(payload("UserPromptSubmit", project.root, { prompt: "first" }));
    await send(payload("PreToolUse", project.root, shellCall("early")));
    rmSync(project.home, { recursive: true });
    await send(payload("UserPromptSubmit", project.root, { prompt: "second" }));
    await send(payload("PreToolUse", project.root, shellCall("k")));
    project.write({ a: "2\n" });
    await send(payload("PostToolUse", project.root, shellCall("k")));
    assert.deepEqual(project.log().map(filesOf), [["modified a"]]);
  });

  test(`${name}: a store that cannot be made is reported to the user, and blocks nothing`, async (t) => {
    const project = scratch(t);
    writeFileSync(project.home, "a file in the way");
    const output = await (await connect(project))(payload("PreToolUse", project.root, shellCall("k")));
    assert.deepEqual(Object.keys(JSON.parse(output)), ["systemMessage"]);
    assert.match(output, /could not record this step: (ENOTDIR|EEXIST|path not found)/);
  });
}

test("a bad or oversized payload is named, and fails nothing", (t) => {
  const project = scratch(t);
  for (const [input, cause] of [
    ["", /not a JSON object/],
    ["[1]", /not a JSON object/],
    ['{"hook_event_name":"Stop"', /not a JSON object/],
    ['{"hook_event_name":"Stop","session_id":7}', /no session_id/],
    [Buffer.alloc(65 << 20, " "), /over the limit of 64 MiB/],
  ]) {
    const { status, stdout } = project.cli(["hook", "claude-code"], { input });
    assert.equal(status, 0);
    assert.match(JSON.parse(stdout).systemMessage, cause);
  }
  assert.deepEqual(project.log(), []);
});

test("bad usage of hook exits with 1, never with the 2 that blocks an agent", (t) => {
  const project = scratch(t);
  for (const args of [[], ["nobody"], ["codex", "--what"]]) {
    const { status, stderr } = project.cli(["hook", ...args], { input: "{}" });
    assert.equal(status, 1);
    assert.match(stderr, /Usage: turnback hook/);
  }
});

test("the server lists no hook tool, and takes a payload past the SDK's usual limit", async (t) => {
  const project = scratch(t);
  const { request } = await startServer(project);
  assert.deepEqual(
    (await request("tools/list")).tools.filter(({ name }) => name.includes("hook")),
    [],
  );
  const fields = payload("UserPromptSubmit", project.root, { prompt: "x".repeat(12 << 20) });
  await request("tools/call", { name: "codex-hook", arguments: fields });
  assert.equal(project.log().length, 1);
});

test("Claude Code's project folder counts for more than cwd, and for no other agent", (t) => {
  const project = scratch(t);
  const elsewhere = join(project.folder, "elsewhere");
  mkdirSync(elsewhere);
  for (const [agent, folder] of [
    ["codex", project.root],
    ["claude-code", elsewhere],
    ["claude-code", project.root],
  ]) {
    const input = JSON.stringify(payload("UserPromptSubmit", elsewhere, { prompt: "go" }));
    project.cli(["hook", agent], { input, env: { ...project.env, CLAUDE_PROJECT_DIR: folder } });
  }
  assert.deepEqual(
    project.log().map(({ agent }) => agent),
    ["claude-code"],
  );
});

for (const [name, key] of [
  ["no id", () => undefined],
  ["ids that start again in each turn", (index) => `call_${index}`],
]) {
  test(`calls with ${name} are each recorded`, async (t) => {
    const project = scratch(t);
    const send = await TRANSPORTS["turnback mcp"](project);
    for (const turn of ["a", "b"]) {
      await send(payload("UserPromptSubmit", project.root, { prompt: turn }));
      for (const index of [0, 1]) {
        await send(payload("PreToolUse", project.root, shellCall(key(index))));
        project.write({ [`${turn}${index}`]: "agent\n" });
        await send(payload("PostToolUse", project.root, shellCall(key(index))));
        project.write({ [`mine-${turn}${index}`]: "hand\n" });
      }
      await send(payload("Stop", project.root));
    }
    assert.deepEqual(
      project.log().map(({ files }) => files.map(({ path, uncertain }) => (uncertain ? `${path}?` : path))),
      [
        ["a0", "a1"],
        ["b0", "b1"],
      ],
    );
    assert.match(project.cli(["log", "1"]).stdout, /Bash +true\n.* A a0 .*\n +Bash +true\n.* A a1 /);
  });
}

const HAS_PIPES = { skip: process.platform === "win32" && "Windows keeps no pipe in a folder" };

test("a pipe where the agent's log should be holds nothing up", HAS_PIPES, (t) => {
  const project = scratch(t);
  const transcript_path = join(project.folder, "log.jsonl");
  execFileSync("mkfifo", [transcript_path]);
  for (const [event, more] of [
    ["UserPromptSubmit"],
    ["PreToolUse", shellCall("k")],
    ["Stop"],
    ["UserPromptSubmit"],
  ]) {
    const input = JSON.stringify(payload(event, project.root, { transcript_path, prompt: "go", ...more }));
    assert.equal(project.cli(["hook", "codex"], { input, timeout: 60_000 }).status, 0);
  }
  assert.equal(project.log().length, 2);
});

test("the server marks revert_file as destructive, and outlives a line that it cannot read", async (t) => {
  const server = await startServer(scratch(t));
  server.send("x".repeat(65 << 20));
  const { tools } = await server.request("tools/list");
  const hints = (name) => tools.find((tool) => tool.name === name).annotations;
  assert.deepEqual([hints("revert_file").destructiveHint, hints("read_version").readOnlyHint], [true, true]);
});
