import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { snapshot } from "turnback/conformance";
import { installAgent, openWorkspace } from "turnback/host";
import { filesOf, uncertainOf } from "../../support/turns.mjs";
import { AGENTS, CLI, setUpAgent } from "./driver/index.mjs";

const files = { "a.txt": "one\n", "mine.txt": "mine\n" };

/** Installs a CLI that runs `prelude` before it becomes the MCP server. */
async function setUpWith(t, name, prelude) {
  const setup = await setUpAgent(t, name, { files, install: false });
  const wrapper = join(setup.home, "wrapper.cjs");
  writeFileSync(wrapper, `if (process.argv[2] === "mcp") { ${prelude} }\nrequire(${JSON.stringify(CLI)});`);
  const env = { CLAUDE_CONFIG_DIR: join(setup.home, ".claude"), CODEX_HOME: join(setup.home, ".codex") };
  Object.assign(setup.agent.env, env);
  installAgent(name, { launch: { program: process.execPath, args: [wrapper] }, home: setup.store, env });
  await setup.agent.approveHooks();
  return setup;
}

for (const name of AGENTS) {
  describe(name, () => {
    test("a server that is slow to start misses nothing", async (t) => {
      const prelude = "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 4000)";
      const { agent, run, log } = await setUpWith(t, name, prelude);
      await run([agent.shell("echo two > a.txt")]);
      assert.deepEqual(log().map(filesOf), [["modified a.txt"]]);
      assert.deepEqual(log().map(uncertainOf), [[]]);
    });

    test("with a server that cannot start, turns are recorded whole and the user is told", async (t) => {
      const { agent, model, project, start, turnback, log } = await setUpWith(t, name, "process.exit(1)");
      const session = await start();
      await session.prompt(model.script([agent.shell("echo two > a.txt")]));
      writeFileSync(join(project, "mine.txt"), "by hand\n");
      await session.prompt(model.script([agent.write("b.txt", "b\n")]));
      assert.deepEqual(log().map(uncertainOf), [["a.txt"], ["b.txt"]]);
      assert.match(JSON.stringify(session.messages), /MCP server is not running/);
      assert.equal(turnback("restore", "1", "--uncertain").status, 0);
      assert.equal(readFileSync(join(project, "a.txt"), "utf8"), "one\n");
      assert.equal(readFileSync(join(project, "mine.txt"), "utf8"), "by hand\n");
    });

    for (const signal of ["SIGKILL", "SIGTERM"]) {
      test(`a server that gets ${signal} in the middle of a turn loses nothing`, async (t) => {
        const prelude = `require("node:fs").writeFileSync(__dirname + "/pid", String(process.pid))`;
        const { agent, model, project, home, start, turnback, log } = await setUpWith(t, name, prelude);
        const before = snapshot(project);
        const session = await start();
        await session.prompt(
          model.script([
            agent.edit("a.txt", "one", "two"),
            async () => {
              process.kill(Number(readFileSync(join(home, "pid"), "utf8")), signal);
              await sleep(500);
              return agent.shell("echo b > b.txt");
            },
          ]),
        );
        await session.prompt(model.script([agent.write("c.txt", "c\n")]));
        assert.deepEqual(log().map(filesOf), [["modified a.txt", "created b.txt"], ["created c.txt"]]);
        // Claude Code starts the server again; Codex does not.
        assert.deepEqual(log().map(uncertainOf), name === "codex" ? [["b.txt"], ["c.txt"]] : [[], []]);
        assert.equal(turnback("restore", "1", "--uncertain").status, 0);
        assert.deepEqual(snapshot(project), before);
      });
    }

    for (const mcp of [true, false]) {
      test(`odd characters in paths reach the agent's ${mcp ? "server" : "shell"} unharmed`, async (t) => {
        const { agent, home, project, run } = await setUpAgent(t, name, { files, install: false });
        const odd = join(home, `it's "$HOME" \`id\` \\ %x% 目录;&`);
        mkdirSync(odd);
        symlinkSync(CLI, join(odd, "turnback.js"));
        const env = { CLAUDE_CONFIG_DIR: join(home, ".claude"), CODEX_HOME: join(home, ".codex") };
        Object.assign(agent.env, env);
        const launch = { program: process.execPath, args: [join(odd, "turnback.js")] };
        installAgent(name, { launch, home: odd, env, mcp });
        await agent.approveHooks();
        await run([agent.shell("echo two > a.txt")]);
        const workspace = openWorkspace(project, { home: odd });
        const turns = await workspace.review.log({});
        await workspace.close();
        assert.deepEqual([turns.map(filesOf), turns.map(uncertainOf)], [[["modified a.txt"]], [[]]]);
      });
    }
  });
}

test("codex: doctor agrees with Codex on whether the hooks are approved", async (t) => {
  const { agent, home, turnback } = await setUpAgent(t, "codex", { install: false });
  appendFileSync(
    join(home, ".codex/config.toml"),
    '\n[mcp_servers.other]\ncommand = "true"\nenabled = false\n',
  );
  for (const flags of [[], ["--no-mcp"]]) {
    assert.match(turnback("install", "codex", ...flags).stdout, /until you approve them/);
    assert.equal(turnback("doctor").status, 1);
    assert.ok((await agent.approveHooks()).every((hook) => hook.trustStatus !== "trusted"));
    assert.equal(turnback("doctor").status, 0);
    assert.doesNotMatch(turnback("install", "codex", ...flags).stdout, /approve/);
    assert.ok((await agent.approveHooks()).every((hook) => hook.trustStatus === "trusted"));
  }
});

for (const [name, args] of [
  ["claude-code", ["--permission-mode", "acceptEdits", "--no-session-persistence", "-p"]],
  ["codex", ["exec", "--ephemeral"]],
]) {
  test(`${name}: a one-off run that keeps no log of its own is recorded`, async (t) => {
    const { agent, model, project, log } = await setUpAgent(t, name, { files });
    const prompt = model.script([agent.edit("a.txt", "one", "two")]);
    const child = spawn(agent.program, [...args, prompt], { cwd: project, env: agent.env, stdio: "ignore" });
    assert.deepEqual(await once(child, "exit"), [0, null]);
    assert.deepEqual(
      log().map((turn) => [filesOf(turn), uncertainOf(turn), turn.interrupted]),
      [[["modified a.txt"], [], false]],
    );
  });
}
