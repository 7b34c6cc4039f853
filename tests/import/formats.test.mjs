import assert from "node:assert/strict";
import { test } from "node:test";
import { claudeRows, jsonLines, storedFrame } from "../support/agent-logs.mjs";
import { filesOf, importing } from "./project.mjs";

const DSH = [["M README.md +1 -0", "A src/greet.js +3 -0"], [], ["M crlf.txt +1 -1", "M notes.txt +1 -1"]];
const CODEX = [
  [
    "M crlf.txt +1 -1",
    "M edit.txt +1 -1",
    "R over.txt > moved.txt +1 -1 ?",
    "D nb.ipynb +0 -1",
    "A src/heredoc.txt +1 -0",
    "A src/new.txt +2 -0",
  ],
  [],
];
const CAPTURED = {
  dsh: DSH,
  "dsh-code": [["A code.txt +1 -0"]],
  "dsh-minimal": [["A min.txt +1 -0"]],
  "dsh-fork": [[], [], [], []],
  "dsh-subagent": [["A child.txt +1 -0"]],
  "claude-code": [
    ["M crlf.txt +2 -2", "M edit.txt +3 -3", "M nb.ipynb +15 -1", "M over.txt +1 -1", "A src/new.txt +2 -0"],
    ["A p1.txt +1 -0", "A p2.txt +1 -0"],
  ],
  codex: CODEX,
};

const rowsOf = (text) => text.trimEnd().split("\n").map(JSON.parse);

for (const [name, expected] of Object.entries(CAPTURED)) {
  test(`the captured log ${name} imports with its files and counts, and only once`, async (t) => {
    const project = importing(t);
    project.putFixture(name);
    assert.deepEqual(await project.imported(), expected);
    const { sessions, known } = await project.import();
    assert.deepEqual([sessions, known], [[], expected.length]);
    assert.equal((await project.turns()).length, expected.length);
  });
}

test("a log saved with a BOM, CRLF and no last line end reads like a clean one", async (t) => {
  const project = importing(t);
  project.put("a.jsonl", `\ufeff${project.fixture("dsh").trimEnd().replaceAll("\n", "\r\n")}`);
  assert.deepEqual(await project.imported(), DSH);
});

test("DSH: a fork adds only its own turns, and a subagent's edits go to the turn that started it", async (t) => {
  const project = importing(t);
  for (const name of ["dsh-subagent", "dsh-fork", "dsh"]) project.putFixture(name);
  assert.deepEqual(await project.imported(), [...DSH, [], [], ["A child.txt +1 -0"], []]);
  const forked = await project.turns({ session: "session-f37c8348-0c3f-4910-b664-d4fc6986e73d" });
  assert.deepEqual(
    forked.map(({ key, prompt, interrupted }) => [key, prompt, interrupted]),
    [
      ["2", "Ping", false],
      ["3", "Slow", true],
      ["4", "Delegate", false],
      ["5", "Ping", false],
    ],
  );
});

test("DSH: a subagent imported before its parent's log turned up is not counted again", async (t) => {
  const project = importing(t);
  project.putFixture("dsh-subagent");
  await project.import();
  project.putFixture("dsh-fork");
  assert.deepEqual((await project.imported()).flat(), ["A child.txt +1 -0"]);
});

test("DSH: later versions are read, and only the newest log of a session", async (t) => {
  const project = importing(t);
  const upgraded = (name) =>
    rowsOf(project.fixture(name)).flatMap(({ seedLength, ...row }) => {
      if (row.type === "tool/code-dispatch") return { ...row, type: "tool/ptc-dispatch" };
      if (row.type !== "tool/result") return row;
      const { toolCallId, isError, content } = row.data.message.content[0];
      const result = {
        ...row,
        data: { ...row.data, message: { role: "tool", toolCallId, isError, content } },
      };
      return [result, { ...result, surfaceOp: { op: "replace" } }];
    });
  project.put("a/session.jsonl", project.fixture("dsh").replaceAll("greet.js", "stale.js"));
  project.put(
    "a/session.v4.jsonl.zstd",
    Buffer.concat(upgraded("dsh").map((row) => storedFrame(jsonLines([row])))),
  );
  project.put("b/session.v4.jsonl", upgraded("dsh-fork"));
  project.put("c/session.v3.jsonl", upgraded("dsh-code"));
  assert.deepEqual(await project.imported(), [...DSH, [], [], [], ["A code.txt +1 -0"], []]);
});

test("DSH: a fork that names no parent adds only its own turns, and paths follow a move", async (t) => {
  const project = importing(t);
  const [{ parentSession, seedLength, ...header }, ...rows] = rowsOf(project.fixture("dsh-fork"));
  project.put("fork.jsonl", [{ ...header, isSeeded: true }, ...rows]);
  assert.deepEqual(await project.imported(), [[], [], [], []]);

  const [first, ...rest] = rowsOf(project.fixture("dsh-code"));
  const move = {
    type: "workspace-root/change",
    seq: 0,
    time: first.createdAt,
    data: { cwd: project.at("app") },
  };
  project.put("moved.jsonl", [first, move, ...rest]);
  assert.deepEqual((await project.imported()).flat(), ["A app/code.txt +1 -0"]);
});

test("Claude Code: without the old text, counts come from the hunks or are left out", async (t) => {
  const project = importing(t);
  const { prompt, call, end } = claudeRows(project.root, "s");
  const moved = ["1", "2", "3", "4"];
  const structuredPatch = [
    { lines: [...moved.map((line) => `-${line}`), " a"] },
    { lines: [" b", ...moved.map((line) => `+${line}`)] },
  ];
  const bashEditDiff = { files: [{ filePath: "made", created: true, hunks: [{ lines: ["+x"] }] }] };
  project.put("s.jsonl", [
    ...prompt("Go"),
    ...call("Edit", { file_path: "large" }, { filePath: "large", originalFile: null, structuredPatch }),
    ...call("Write", { file_path: "overwritten", content: "x\n" }),
    ...call("Edit", { file_path: "all", old_string: "a", new_string: "b", replace_all: true }),
    ...call("Edit", { file_path: "once", old_string: "a", new_string: "a\nb" }),
    ...call("Bash", { command: "echo x > made" }, { bashEditDiff }),
    ...end(),
  ]);
  assert.deepEqual(await project.imported(), [
    ["M all +0 -0 ?", "M large +4 -4", "A made +1 -0", "M once +1 -0", "M overwritten +0 -0 ?"],
  ]);
});

test("Claude Code: an edit that empties a line drops it, and half an emoji spoils nothing", async (t) => {
  const project = importing(t);
  const { prompt, call, end } = claudeRows(project.root, "s");
  const result = { filePath: "a", originalFile: "1\n2\n3\n", oldString: "2", newString: "" };
  project.put("s.jsonl", [
    ...prompt("Go \ud83d"),
    ...call(
      "Edit",
      { file_path: "a" },
      { ...result, structuredPatch: [{ lines: [" 1", "-2", " 3"] }] },
      "\ud83d",
    ),
    ...end(),
  ]);
  assert.deepEqual(await project.imported(), [["M a +0 -1"]]);
});

test("Claude Code: rows that the CLI writes for itself start no turn", async (t) => {
  const project = importing(t);
  const { prompt, write, end } = claudeRows(project.root, "s");
  project.put("s.jsonl", [
    ...prompt("<command-name>/clear</command-name>"),
    ...prompt(
      "<command-message>fix</command-message>\n<command-name>/fix</command-name>\n<command-args>it</command-args>",
    ),
    ...prompt("The command's text", { isMeta: true }),
    ...prompt("A summary", { isCompactSummary: true }),
    ...end(),
    ...prompt("<task-notification>done</task-notification>"),
    ...write("a", "1\n"),
    ...prompt([{ type: "text", text: "[Request interrupted by user]" }]),
  ]);
  assert.deepEqual(await project.imported(), [["A a +1 -0"]]);
  const [turn] = await project.turns();
  assert.deepEqual([turn.prompt, turn.interrupted], ["/fix it", true]);
});

for (const keepsKey of [true, false]) {
  test(`Claude Code: a fork's copies add nothing, ${keepsKey ? "with" : "without"} their first keys`, async (t) => {
    const project = importing(t);
    const turn = ({ prompt, write, end }, path) => [...prompt(path), ...write(path, "1\n"), ...end()];
    const rows = claudeRows(project.root, "first");
    const original = [...turn(rows, "a"), ...turn(rows, "b")];
    const own = turn(claudeRows(project.root, "fork", Date.UTC(2025, 1, 1)), "c");
    const copies = original.map((row) => ({
      ...row,
      sessionId: "fork",
      promptId: own[0].promptId,
      turnPromptId: keepsKey ? row.promptId : undefined,
    }));
    project.put("first.jsonl", original);
    await project.import();
    project.put("fork.jsonl", [...copies, ...own]);
    await project.import({ session: "fork" });
    assert.deepEqual(await project.imported(), [["A a +1 -0"], ["A b +1 -0"], ["A c +1 -0"]]);
  });
}

test("Codex: a rollout that logs only the model's calls gives the same patches", async (t) => {
  const project = importing(t);
  const early = rowsOf(project.fixture("codex")).flatMap((row) => {
    const { type, item } = row.payload;
    if (item?.type === "UserMessage")
      return { ...row, payload: { type: "user_message", message: item.content[0].text } };
    return item || row.type === "turn_context" || type?.startsWith("task_") ? [] : row;
  });
  project.put(
    "a.jsonl",
    early.map((row) => ({ ...row, timestamp: row.timestamp.replace(/^\d+/, "2025") })),
  );
  await project.import();
  const turns = await project.turns();
  assert.deepEqual(turns.map(filesOf), [CODEX[0].with(3, "D nb.ipynb +0 -0 ?"), []]);
  assert.equal(turns[1].prompt, "[xtwo] more changes");
});

test("Codex: a fork that repeats its parent's rows adds nothing", async (t) => {
  const project = importing(t);
  const rows = rowsOf(project.fixture("codex"));
  const payload = { ...rows[0].payload, id: "fork", forked_from_id: rows[0].payload.id };
  project.put("a.jsonl", [{ ...rows[0], payload }, ...rows]);
  project.putFixture("codex");
  assert.deepEqual(await project.imported(), CODEX);
  assert.equal((await project.turns())[0].session, rows[0].payload.id);
});
