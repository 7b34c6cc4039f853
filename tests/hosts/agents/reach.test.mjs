// Each way in which Claude Code and Codex move a session, or work behind the hooks' back.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { filesOf } from "../../support/turns.mjs";
import { AGENTS, setUpAgent } from "./driver/index.mjs";

const files = { "a.txt": "old\n", "b.txt": "b\n" };
const read = (...path) => readFileSync(join(...path), "utf8");

function commitAll(cwd) {
  const identity = ["-c", "user.name=dev", "-c", "user.email=dev@example.invalid"];
  for (const args of [
    ["add", "-A"],
    [...identity, "commit", "-qm", "base"],
  ])
    execFileSync("git", args, { cwd });
}

function folderBeside(project) {
  const folder = join(project, "../other");
  mkdirSync(folder);
  writeFileSync(join(folder, "y.txt"), "old\n");
  return folder;
}

test("claude-code: work after EnterWorktree is undone in the worktree, and the agent hears of it", async (t) => {
  const { agent, model, project, start, turnbackWith, log } = await setUpAgent(t, "claude-code", { files });
  commitAll(project);
  const worktree = join(project, ".claude/worktrees/x");
  const session = await start();
  await session.prompt(model.script([{ tool: "EnterWorktree", input: { name: "x" } }]));
  await session.prompt(model.script([agent.shell("echo new > a.txt; rm b.txt")]));
  assert.deepEqual(log().flatMap(filesOf), []);
  assert.deepEqual(log(worktree).flatMap(filesOf), ["modified a.txt", "deleted b.txt"]);
  assert.equal(turnbackWith({ cwd: worktree }, "undo").status, 0);
  assert.deepEqual([read(worktree, "a.txt"), read(worktree, "b.txt")], ["old\n", "b\n"]);

  const leave = { tool: "ExitWorktree", input: { action: "keep" } };
  await session.prompt(model.script([leave, agent.shell("echo back > a.txt")]));
  assert.match(JSON.stringify(model.requests.at(-1)), /The user undid/);
  assert.deepEqual(log().flatMap(filesOf), ["modified a.txt"]);
});

test("claude-code: a subagent in a worktree of its own is recorded there", async (t) => {
  const { agent, model, project, run, log } = await setUpAgent(t, "claude-code", { files });
  commitAll(project);
  const { tool, input } = agent.subagent(model.script([agent.shell("echo new > a.txt")]));
  await run([{ tool, input: { ...input, isolation: "worktree", run_in_background: false } }]);
  const worktrees = join(project, ".claude/worktrees");
  assert.deepEqual(log().flatMap(filesOf), []);
  assert.deepEqual(log(join(worktrees, readdirSync(worktrees)[0])).map(filesOf), [["modified a.txt"]]);
});

test("claude-code: a script's changes in an added folder are undone", async (t) => {
  const { agent, project, run, turnback } = await setUpAgent(t, "claude-code", { files });
  const other = folderBeside(project);
  const script = `node -e 'fs.rmSync(fs.readdirSync(".")[0])'`;
  await run([agent.shell(`cd ${other}`), agent.shell(script)], { flags: ["--add-dir", other] });
  assert.equal(existsSync(join(other, "y.txt")), false);
  assert.equal(turnback("undo", "--file", "../other/y.txt").status, 0);
  assert.equal(read(other, "y.txt"), "old\n");
});

test("codex: a turn that starts in another folder is recorded there", async (t) => {
  const { agent, model, project, start, log } = await setUpAgent(t, "codex", { files });
  const other = folderBeside(project);
  const session = await start();
  await session.prompt(model.script([agent.shell("echo new > a.txt")]));
  await session.prompt(model.script([agent.shell("echo new > y.txt")]), { cwd: other });
  assert.deepEqual(
    [log().map(filesOf), log(other).map(filesOf)],
    [[["modified a.txt"]], [["modified y.txt"]]],
  );
});

test("codex: what is typed into a shell from an earlier turn belongs to the turn that typed it", async (t) => {
  const { agent, model, project, start, turnback, log } = await setUpAgent(t, "codex", { files });
  const session = await start();
  await session.prompt(model.script([agent.shell("sh", { tty: true, yield_time_ms: 250 })]));
  const type = (body) => {
    const session_id = Number(JSON.stringify(body.input).match(/session ID (\d+)/)[1]);
    return { tool: "write_stdin", input: { session_id, chars: "rm b.txt\n", yield_time_ms: 2000 } };
  };
  await session.prompt(model.script([type]));
  assert.deepEqual(log().map(filesOf), [[], ["deleted b.txt"]]);
  assert.equal(turnback("undo", "--uncertain").status, 0);
  assert.equal(read(project, "b.txt"), "b\n");
});

for (const name of AGENTS) {
  test(`${name}: a fork is told once of each undo of a turn that it inherits`, async (t) => {
    const { agent, model, run, start, turnback } = await setUpAgent(t, name, { files });
    const notes = () => JSON.stringify(model.requests.at(-1)).match(/The user undid/g)?.length;
    const fork = await run([agent.write("first.txt", "1\n"), agent.write("second.txt", "2\n")]);
    turnback("undo", "--file", "first.txt");
    const session = await start({ fork });
    await session.prompt(model.script([agent.shell("sleep 1"), agent.shell("ls")]));
    assert.equal(notes(), 1);
    turnback("undo", "--file", "second.txt");
    for (const _ of [1, 2]) {
      await session.prompt(model.script([]));
      assert.equal(notes(), 2);
    }
  });
}
