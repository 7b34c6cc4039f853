/** Imports a 1 GB log of each of five shapes with the CLI, and measures its peak memory and its time. */
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { closeSync, mkdirSync, mkdtempSync, openSync, realpathSync, rmSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as zlib from "node:zlib";
import { claudeRows, jsonLines, storedFrame } from "../support/agent-logs.mjs";
import { seeded } from "../support/random.mjs";
import { BINARY } from "../support/scratch.mjs";
import { Table } from "./table.mjs";

const SIZE = Number(process.env.LOG_MB ?? 1000) * 1e6;
const random = seeded(1);
const WORDS = Array.from({ length: 2000 }, () => random.below(36 ** 6).toString(36));
const line = () => `  const ${random.pick(WORDS)} = ${random.pick(WORDS)}("${random.pick(WORDS)}");`;
const source = (lines) => `${Array.from({ length: lines }, line).join("\n")}\n`;
const FILES = Array.from({ length: 300 }, () => source(50 + random.below(900)));

/** Changes one line of some file. */
function nextEdit() {
  const index = random.below(FILES.length);
  const before = FILES[index];
  const [oldString, newString] = [random.pick(before.trimEnd().split("\n")), line()];
  FILES[index] = before.replace(oldString, newString);
  return { path: `src/f${index}.js`, before, oldString, newString };
}

function claudeEdit(rows) {
  const { path, before, oldString, newString } = nextEdit();
  const structuredPatch = [{ lines: [`-${oldString}`, `+${newString}`] }];
  const result = { filePath: path, oldString, newString, originalFile: before, structuredPatch };
  return rows.call("Edit", { file_path: path, old_string: oldString, new_string: newString }, result);
}

/** Each shape yields its log piece by piece, and says whether a piece is a turn. */
const SHAPES = {
  *"Claude Code, reads and edits"(root) {
    const rows = claudeRows(root, "mixed");
    const read = (content) => rows.call("Read", { file_path: "a" }, { file: { content } }, content);
    const step = () => [...read(random.pick(FILES)), ...claudeEdit(rows), ...rows.shell("npm test")];
    for (;;) yield [[...rows.prompt(line()), ...step(), ...step(), ...step(), ...rows.end()], true];
  },
  *"Claude Code, one turn of edits"(root) {
    const rows = claudeRows(root, "long");
    yield [rows.prompt("Keep going"), true];
    for (;;) yield [claudeEdit(rows), false];
  },
  *"Claude Code, files of 4 MB"(root) {
    const rows = claudeRows(root, "large");
    let text = source(140_000);
    for (;;) {
      const before = text;
      text = `${line()}\n${text}`;
      yield [[...rows.prompt("Again"), ...rows.write("large.js", text, before), ...rows.end()], true];
    }
  },
  *Codex(root) {
    let time = Date.UTC(2025, 0, 1);
    const row = (type, payload) => ({ timestamp: new Date(++time).toISOString(), type, payload });
    yield [[row("session_meta", { id: "rollout", cwd: root })], false];
    for (let turn = 0; ; turn++) {
      const event = (type, more) => row("event_msg", { type, turn_id: `t${turn}`, ...more });
      const step = (_, index) => {
        const [{ path, oldString, newString }, call_id] = [nextEdit(), `c${turn}-${index}`];
        const changes = {
          [path]: { type: "update", unified_diff: `@@ -1 +1 @@\n-${oldString}\n+${newString}\n` },
        };
        return [
          row("response_item", { type: "function_call", call_id, name: "exec_command", arguments: "{}" }),
          row("response_item", { type: "function_call_output", call_id, output: random.pick(FILES) }),
          event("item_completed", {
            item: { type: "FileChange", id: `${call_id}p`, status: "completed", changes },
          }),
        ];
      };
      yield [
        [event("task_started"), ...Array.from({ length: 5 }, step).flat(), event("task_complete")],
        true,
      ];
    }
  },
  *"DSH, in zstd frames"(root) {
    let time = Date.UTC(2025, 0, 1);
    yield [[{ type: "session", version: 4, id: "frames", cwd: root }], false];
    for (let turn = 1; ; turn++) {
      const row = (type, data) => ({ type, time: ++time, data: { turn, ...data } });
      const call = (callId, name, input, text, meta) => [
        row("tool/call", { callId, name, arguments: JSON.stringify(input) }),
        row("tool/result", { message: { toolCallId: callId, content: [{ type: "text", text }] }, meta }),
      ];
      const step = (_, index) => {
        const { path, before, oldString: oldText, newString: newText } = nextEdit();
        return [
          ...call(`r${turn}-${index}`, "read", { file_path: path }, before),
          ...call(`e${turn}-${index}`, "edit", { file_path: path }, "", {
            diffs: [{ path, oldText, newText }],
          }),
        ];
      };
      yield [[row("turn/start"), ...Array.from({ length: 5 }, step).flat(), row("turn/end")], true];
    }
  },
};

/** Gives the number of turns. */
function writeLog(path, pieces, encode) {
  const file = openSync(path, "w");
  let [bytes, turns] = [0, 0];
  for (const [rows, isTurn] of pieces) {
    const text = jsonLines(rows);
    writeSync(file, encode(text));
    [bytes, turns] = [bytes + text.length, turns + isTurn];
    if (bytes >= SIZE) break;
  }
  closeSync(file);
  return turns;
}

/** Runs its arguments, and prints their peak memory in KiB and their CPU time in seconds. */
const REPORT_USAGE = `import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print([usage.ru_maxrss, usage.ru_utime + usage.ru_stime], file=sys.stderr)`;
const compressor = zlib.zstdCompressSync ? "" : "; zstd frames are stored, since this Node has no compressor";
const table = new Table(`Importing a log of ${SIZE / 1e6} MB${compressor}`);
for (const [name, pieces] of Object.entries(SHAPES)) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "turnback-bench-")));
  try {
    const root = join(folder, "project");
    mkdirSync(root);
    const isZstd = name.includes("zstd");
    const log = join(folder, isZstd ? "log.jsonl.zstd" : "log.jsonl");
    const turns = writeLog(log, pieces(root), isZstd ? (zlib.zstdCompressSync ?? storedFrame) : String);
    const env = { ...process.env, TURNBACK_HOME: join(folder, "home") };
    const args = ["-c", REPORT_USAGE, BINARY, "import", "--json", log];
    const { stdout, stderr } = spawnSync("python3", args, { cwd: root, env, encoding: "utf8" });
    const { sessions, problemCount } = JSON.parse(stdout || assert.fail(stderr));
    assert.deepEqual([sessions[0].turns, problemCount], [turns, 0]);
    const [maxRSS, seconds] = JSON.parse(stderr);
    table.under(`${name}: peak memory`, { ours: (maxRSS * 1024) / 1e6, limit: 200, unit: "MB" });
    table.under(`${name}: CPU time`, { ours: seconds, unit: "s" });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
table.print();
