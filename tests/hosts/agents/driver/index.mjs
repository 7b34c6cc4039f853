import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { BINARY } from "../../../support/scratch.mjs";
import { REPOSITORY } from "./binaries.mjs";
import { claudeCode } from "./claude-code.mjs";
import { codex } from "./codex.mjs";
import { startModel } from "./mock-model.mjs";
import { PRINTING } from "./printing.mjs";

const INTERACTIVE = { "claude-code": claudeCode, codex };
const DRIVERS = { ...INTERACTIVE, ...PRINTING };
/** Those whose sessions are one process, which can ask for permission. */
export const AGENTS = Object.keys(INTERACTIVE);
export const ALL_AGENTS = Object.keys(DRIVERS);
export const CLI = join(REPOSITORY, "bindings/bin/turnback.js");

/**
 * A real agent with an empty environment, a home of its own, a scratch project and a scripted model.
 *
 *     const { agent, run, turnback } = await setUpAgent(t, "codex", { files: { "a.txt": "one\n" } });
 *     await run([agent.edit("a.txt", "one", "two"), agent.shell("rm a.txt")]);
 *     turnback("undo");
 *
 * `t.after` is given the clean-up. Options: `files` to start with, `git: false` for a plain folder,
 * `flags` for `turnback install` or `install: false`, and `project`, `home` or `env` to use your own.
 */
export async function setUpAgent(t, name, options = {}) {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "turnback-agent-")));
  const { files = {}, git = true, install = true, flags = [] } = options;
  const { project = join(scratch, "project"), home = join(scratch, "home") } = options;
  const model = await startModel();
  const sessions = [];
  t.after(async () => {
    await Promise.all(sessions.map((session) => session.close()));
    model.close();
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  });

  for (const folder of [project, home]) mkdirSync(folder, { recursive: true });
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(project, path)), { recursive: true });
    writeFileSync(join(project, path), content);
  }
  if (git) execFileSync("git", ["init", "-q"], { cwd: project });

  const env = {
    HOME: home,
    PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
    SHELL: "/bin/bash",
    ...options.env,
  };
  const agent = DRIVERS[name]({ project, home, env }, model);
  // The agent is not given TURNBACK_HOME: it has to come through the settings.
  const store = env.TURNBACK_HOME ?? join(scratch, "store");
  const turnbackWith = ({ cwd = project, env: more }, ...args) =>
    spawnSync(BINARY, args, { cwd, env: { ...env, TURNBACK_HOME: store, ...more }, encoding: "utf8" });
  const turnback = (...args) => turnbackWith({}, ...args);
  if (install) {
    const { status, stderr } = turnback("install", name, ...flags);
    if (status !== 0) throw new Error(`turnback install failed: ${stderr}`);
    await agent.approveHooks();
  }

  /** Starts the agent. The session has `prompt(text)`, `interrupt()`, `turnEnd()`, `id()` and `close()`. */
  async function start(how) {
    sessions.push(await agent.start(how));
    return sessions.at(-1);
  }

  /** One turn in a process of its own. Gives the session's id, for `{ resume }`. */
  async function run(steps, how) {
    const session = await start(how);
    await session.prompt(model.script(steps));
    await session.close();
    return session.id();
  }

  const log = (cwd) => JSON.parse(turnbackWith({ cwd }, "log", "--json").stdout);
  return { agent, model, project, home, store, start, run, turnback, turnbackWith, log };
}

export async function until(condition) {
  for (const deadline = Date.now() + 60_000; !condition(); await sleep(25)) {
    if (Date.now() > deadline) throw new Error(`Still not true after a minute: ${condition}`);
  }
}
