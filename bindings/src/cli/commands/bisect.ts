import type { ChildProcess } from "node:child_process";
import { join, relative } from "node:path";
import type { Command } from "commander";
import type { Step, Trial } from "../../../generated/engine.js";
import { hasCode } from "../../errors.js";
import { bisect } from "../../history/bisect.js";
import type { Scratch } from "../../history/scratch.js";
import type { Workspace } from "../../workspace.js";
import { pathMeant, turnMeant, withHistory } from "../context.js";
import { Refusal } from "../exit.js";
import { plain, print, warn } from "../terminal.js";
import { turnText } from "../turn-text.js";

/** As for `git bisect run`. */
const CANNOT_TELL = 125;
const FILES_SHOWN = 30;
const NEVER_PASSED =
  "The command passed at no point that was tried. If it needs a test that was added later, name that with --keep. If it needs a build, let it build first.";

/** Runs the command in the copy, with its output on stderr. A signal ends it, and the search. */
class Runner {
  private child: ChildProcess | undefined;
  private isInterrupted = false;
  private hasRun = false;

  constructor(
    private readonly command: string[],
    private readonly folder: string,
  ) {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
      process.on(signal, () => {
        this.isInterrupted = true;
        this.child?.kill(signal);
      });
    }
  }

  async run(scratch: Scratch): Promise<Trial> {
    const { default: spawn } = await import("cross-spawn");
    const [program = "", ...args] = this.command.map((word) => scratch.rebase(word));
    const cwd = join(scratch.root, this.folder);
    const variables = Object.entries(process.env).map(([name, value = ""]) => [name, scratch.rebase(value)]);
    const env = { ...Object.fromEntries(variables), PWD: cwd };
    const trial = await new Promise<Trial>((resolve, reject) => {
      if (this.isInterrupted) return resolve("skipped");
      this.child = spawn(program, args, { cwd, env, stdio: ["ignore", 2, 2] })
        .on("exit", (code) => resolve(code === 0 ? "passed" : code === CANNOT_TELL ? "skipped" : "failed"))
        .on("error", (cause) => {
          // At an earlier step the script, or its folder, may not exist yet.
          if (this.hasRun) return resolve("skipped");
          const why = hasCode(cause, "ENOENT") ? "no such command" : cause.message;
          reject(new Error(`Cannot run ${this.command[0]}: ${why}`));
        });
    });
    if (this.isInterrupted) throw new Error("Interrupted.");
    this.hasRun = true;
    return trial;
  }
}

function stepText(steps: Step[], index: number): string {
  const turn = steps[index]?.turn;
  if (turn) return `turn ${turn}`;
  const previous = steps[index - 1]?.turn;
  return index
    ? `changes outside any turn, ${previous ? `after turn ${previous}` : "before the first"}`
    : "the start";
}

async function culpritText(workspace: Workspace, step: Step, previous: Step): Promise<string[]> {
  if (step.turn) return turnText(await turnMeant(workspace, step.turn), FILES_SHOWN);
  const edits = workspace.site.store.ledger.edits("id > ? AND id <= ?", previous.edit, step.edit);
  return [...new Set(edits.map(({ path }) => `  ${plain(path)}`))].slice(0, FILES_SHOWN);
}

async function run(workspace: Workspace, command: string[], keep: string[]): Promise<void> {
  const runner = new Runner(command, relative(workspace.root, process.cwd()));
  const { steps, end } = await bisect(workspace, {
    keep: keep.map((path) => pathMeant(workspace, path)),
    async trial(scratch, all, index) {
      const trial = await runner.run(scratch);
      warn(`${trial} ${index ? "after" : "at"} ${stepText(all, index)}`);
      return trial;
    },
  });
  if (end.kind === "passes") throw new Refusal("The command passes, so there is nothing to find.");
  if (end.kind === "neverPassed") throw new Refusal(NEVER_PASSED);
  const [first, last] = [stepText(steps, end.first), stepText(steps, end.last)];
  if (end.first < end.last) {
    return print(`The command first fails somewhere from ${first} to ${last}. It could not tell in between.`);
  }
  const details = await culpritText(workspace, steps[end.last] as Step, steps[end.last - 1] as Step);
  print(`The command first fails after ${last}.`, ...details);
}

export function addBisect(program: Command): void {
  program
    .command("bisect")
    .description("find the first turn after which a command fails, in a scratch copy")
    .argument(
      "<command...>",
      `the program and its arguments, after --; it exits ${CANNOT_TELL} if it cannot tell`,
    )
    .option(
      "--keep <path>",
      "hold this file or folder as it is now, such as a new test; may be repeated",
      (path, paths: string[] = []) => [...paths, path],
    )
    .passThroughOptions()
    .action((command: string[], { keep = [] }: { keep?: string[] }) =>
      withHistory((workspace) => run(workspace, command, keep)),
    );
}
