// Payloads captured from the real agents go through `turnback hook`, while the test plays each tool on real files.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { scratch } from "../support/scratch.mjs";
import { filesOf, uncertainOf } from "../support/turns.mjs";

const START = {
  "over.txt": "one\ntwo\nthree\n",
  "edit.txt": "let a = 1\nlet b = 2\nlet c = 3\n",
  "crlf.txt": "a\r\nb\r\nc\r\n",
  "sed.txt": "old value\n",
  "gone.txt": "bye\n",
  "nb.ipynb": '{"cells":[]}\n',
};
const SED = "echo 'new value' > sed.txt; rm gone.txt";

/** `effects` holds a shell script for each call that did something; it runs after the call's start. */
function replay(t, agent, capture, effects) {
  const project = scratch(t, START);
  const before = project.snapshot();
  const lines = readFileSync(new URL(`../fixtures/agents/${capture}.jsonl`, import.meta.url), "utf8");
  for (const input of lines.replaceAll("/home/dev/project", project.root).trim().split("\n")) {
    const { status, stdout, stderr } = project.cli(["hook", agent], {
      input,
      cwd: project.folder,
      env: hookEnv(project),
    });
    assert.deepEqual([status, stderr], [0, ""]);
    assert.doesNotMatch(stdout, /systemMessage|permissionDecision/);
    const { hook_event_name: event, tool_use_id: key } = JSON.parse(input);
    if (event === "PreToolUse" && effects[key]) {
      assert.equal(spawnSync("/bin/sh", ["-ec", effects[key]], { cwd: project.root }).status, 0);
    }
  }
  const turns = project.log();
  assert.equal(project.cli(["restore", "1", "--uncertain"]).status, 0);
  return { turns, before, after: project.snapshot() };
}

const hookEnv = ({ home }) => ({ TURNBACK_HOME: home });

test("Claude Code: file tools, a failing command, a denial and a subagent", (t) => {
  const { turns, before, after } = replay(t, "claude-code", "claude-hooks", {
    toolu_2: "mkdir src; printf 'alpha\\nbeta\\n' > src/new.txt",
    toolu_4: "echo 'unread overwrite' > over.txt",
    toolu_8: "printf 'one\\nTWO\\nthree\\n' > over.txt",
    toolu_12: "printf 'let a = 1\\nlet b = 20\\nlet c = 3\\n' > edit.txt",
    toolu_14: "printf 'const a = 1\\nconst b = 20\\nconst c = 3\\n' > edit.txt",
    toolu_20: "printf 'a\\r\\nB\\r\\nC\\r\\n' > crlf.txt",
    toolu_24: "echo '{}' > nb.ipynb",
    toolu_26: SED,
    toolu_28: "echo partial > partial.txt",
    toolu_33: "echo 1 > p1.txt",
    toolu_34: "echo 2 > p2.txt",
    toolu_38: "echo 'from subagent' > sub.txt",
  });
  assert.deepEqual(turns.map(filesOf), [
    [
      "modified crlf.txt",
      "modified edit.txt",
      "deleted gone.txt",
      "modified nb.ipynb",
      "modified over.txt",
      "created partial.txt",
      "modified sed.txt",
      "created src/new.txt",
    ],
    ["created p1.txt", "created p2.txt", "created sub.txt"],
  ]);
  assert.deepEqual(turns.flatMap(uncertainOf), []);
  assert.deepEqual(
    turns.map(({ prompt }) => prompt),
    ["[one] make the changes", "[two] more changes"],
  );
  assert.deepEqual(after, before);
});

test("Claude Code: an interrupt, a background subagent and its notification", (t) => {
  const { turns, before, after } = replay(t, "claude-code", "claude-hooks-lifecycle", {
    toolu_96: "echo s > slow.txt",
    toolu_98: "echo a > during.txt",
    toolu_105: "echo x > sub.txt",
  });
  assert.deepEqual(turns.map(filesOf), [
    [],
    [],
    ["created during.txt", "created slow.txt"],
    ["created sub.txt"],
  ]);
  assert.deepEqual(turns.flatMap(uncertainOf), ["during.txt"]);
  assert.deepEqual(after, before);
});

test("Codex: patches that move, overwrite, fail and run inside a shell call", (t) => {
  const { turns, before, after } = replay(t, "codex", "codex-hooks", {
    call_44: "mkdir src; printf 'alpha\\nbeta\\n' > src/new.txt",
    call_45:
      "printf 'let a = 1\\nlet b = 20\\nlet c = 3\\n' > edit.txt; rm over.txt nb.ipynb; printf 'one\\nTWO\\nthree\\n' > moved.txt",
    call_46: "printf 'a\\r\\nB\\r\\nc\\r\\n' > crlf.txt",
    call_47: "echo replaced > moved.txt",
    call_49: SED,
    call_50: "echo partial > partial.txt",
    "01a2d536-e8de-7bc0-8ff1-d029e77228d5": "echo h > src/heredoc.txt",
  });
  assert.deepEqual(turns.map(filesOf), [
    [
      "modified crlf.txt",
      "modified edit.txt",
      "deleted gone.txt",
      "created moved.txt",
      "deleted nb.ipynb",
      "deleted over.txt",
      "created partial.txt",
      "modified sed.txt",
      "created src/heredoc.txt",
      "created src/new.txt",
    ],
    [],
  ]);
  assert.deepEqual(turns.flatMap(uncertainOf), []);
  assert.deepEqual(after, before);
});

test("Codex: a subagent with turns of its own, and an interrupt", (t) => {
  const { turns } = replay(t, "codex", "codex-hooks-lifecycle", {
    "exec-9fedf3ad-0395-4e88-bbb2-5798ba64d903": "echo c > code.txt",
    "exec-1cf35ebe-d4fe-4b2c-a9b5-c607462c686a": "echo x >> code.txt",
    call_6: "echo a > during.txt",
  });
  assert.deepEqual(turns.map(filesOf), [["created code.txt"], ["created during.txt"]]);
  assert.deepEqual(turns.map(uncertainOf), [[], []]);
});
