import { constants } from "node:os";
import type { Command } from "commander";
import type { Action } from "../../../generated/engine.js";
import { isAlive } from "../../processes.js";
import { findRoot, isWorkTree } from "../../root.js";
import { openWorkspace, type Workspace } from "../../workspace.js";
import { cannotRun } from "../cannot-run.js";
import { recordedRoot } from "../context.js";
import { plural, progressBar, warn } from "../terminal.js";

const SESSION = "run";

async function record(workspace: Workspace, turn: string, action: Action): Promise<number | undefined> {
  const recorded = await workspace.record({ agent: "run", session: SESSION, turn, action });
  if (recorded.warning) warn(recorded.warning);
  return recorded.turn;
}

/** Ends the turns of runs that were killed, so that they cast no doubt on this one. Keys begin with the pid. */
async function endDeadRuns(workspace: Workspace): Promise<void> {
  for (const { session, key } of workspace.site.store.ledger.running(Date.now())) {
    if (session !== SESSION || !key || isAlive(Number.parseInt(key, 10))) continue;
    await record(workspace, key, { kind: "turnEnd", interrupted: true });
  }
}

/** Resolves to the exit status as a shell would give it. */
async function execute([program = "", ...args]: string[]): Promise<number> {
  const { default: spawn } = await import("cross-spawn");
  const child = spawn(program, args, { stdio: "inherit" });
  // The terminal sends Ctrl-C to the command itself; this process stays to record what it changed.
  process.on("SIGINT", () => process.stdin.isTTY || child.kill("SIGINT"));
  for (const signal of ["SIGTERM", "SIGHUP"] as const) process.on(signal, () => child.kill(signal));
  return new Promise((resolve, reject) => {
    child.on("error", (cause) => reject(cannotRun(program, cause)));
    child.on("exit", (code, signal) => resolve(code ?? 128 + (signal ? constants.signals[signal] : 0)));
  });
}

/** Without git, a subfolder of a recorded project belongs to that project. */
function rootHere(): string {
  const root = findRoot(process.cwd());
  return (!isWorkTree(root) && recordedRoot()) || root;
}

async function run(command: string[], { message }: { message?: string }): Promise<void> {
  const workspace = openWorkspace(rootHere(), {
    exact: true,
    patience: Infinity,
    onProgress: progressBar("Reading the workspace"),
  });
  const key = `${process.pid}-${Date.now()}`;
  const call = { key, tool: "shell", reach: "anywhere" } as const;
  await endDeadRuns(workspace);
  await record(workspace, key, { kind: "parallelTurnStart", prompt: message ?? command.join(" ") });
  await record(workspace, key, { kind: "callStart", call });
  try {
    process.exitCode = await execute(command);
  } finally {
    await record(workspace, key, { kind: "callEnd", call });
    const turn = await record(workspace, key, { kind: "turnEnd", immediate: true });
    const [summary] = turn && process.stderr.isTTY ? await workspace.review.log({ turn }) : [];
    if (summary)
      warn(
        `turn ${turn} changed ${plural(summary.files.length, "file")} (+${summary.added} −${summary.removed}).`,
      );
    await workspace.close();
  }
}

export function addRun(program: Command): void {
  program
    .command("run")
    .description("record any command as a turn; exits as the command does")
    .argument("<command...>", "the program and its arguments, after --")
    .option("-m, --message <text>", "what the log shows for it, in place of the command")
    .passThroughOptions()
    .action(run);
}
