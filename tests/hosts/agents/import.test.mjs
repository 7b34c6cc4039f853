import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { filesOf } from "../../import/project.mjs";
import { AGENTS, setUpAgent, until } from "./driver/index.mjs";

const FORK = {
  "claude-code": (id, prompt) => [
    "-p",
    prompt,
    "--resume",
    id,
    "--fork-session",
    "--permission-mode",
    "acceptEdits",
  ],
  codex: (id, prompt) => ["exec", "fork", id, prompt],
};

for (const name of AGENTS) {
  test(`${name}: its own logs import, forks once, and recorded turns not at all`, async (t) => {
    const options = { install: false, files: { "a.txt": "one\n" } };
    const { agent, model, project, run, turnback, log } = await setUpAgent(t, name, options);
    const id = await run([agent.edit("a.txt", "one", "two")]);
    const fork = FORK[name](id, model.script([agent.write("fork.txt", "1\n")]));
    await once(spawn(agent.program, fork, { cwd: project, env: agent.env, stdio: "ignore" }), "exit");
    assert.equal(turnback("install", name).status, 0);
    await agent.approveHooks();
    await run([agent.write("live.txt", "1\n")], { resume: id });

    const { stdout, stderr } = turnback("import");
    assert.match(stdout, /Imported 2 turns from 2 sessions/);
    assert.equal(stderr, "");
    assert.deepEqual(log().map(filesOf), [["M a.txt +1 -1"], ["A fork.txt +1 -0"], ["A live.txt +1 -0"]]);
  });

  test(`${name}: a subagent's edits import into the turn that started it`, async (t) => {
    const { agent, model, start, turnback, log } = await setUpAgent(t, name, { install: false });
    const write = agent.write("sub.txt", "1\n");
    // Codex offers subagents in code mode only.
    const inCode = { tool: "exec", input: `await tools.apply_patch(${JSON.stringify(write.input)})` };
    const session = await start(name === "codex" ? { model: "gpt-6.2-sol" } : {});
    let isDone = false;
    const finish = () => {
      isDone = true;
    };
    const task = model.script([name === "codex" ? inCode : write, finish]);
    await session.prompt(
      model.script([agent.subagent(task), () => until(() => isDone).then(() => sleep(1000))]),
    );
    await session.close();
    assert.equal(turnback("import").stderr, "");
    assert.deepEqual(log().map(filesOf), [["A sub.txt +1 -0"]]);
  });
}
