import { relative } from "node:path";
import type { Command } from "commander";
import type { Step } from "../../../generated/engine.js";
import { bisect } from "../../history/bisect.js";
import type { Workspace } from "../../workspace.js";
import { pathMeant, turnMeant, withHistory } from "../context.js";
import { Refusal } from "../exit.js";
import { plain, print, warn } from "../terminal.js";
import { CANNOT_TELL, TrialRunner } from "../trial-runner.js";
import { turnText } from "../turn-text.js";

const FILES_SHOWN = 30;
const NEVER_PASSED =
  "The command passed at no point that was tried. If it needs a test that was added later, name that with --keep. If it needs a build, let it build first.";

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
  const runner = new TrialRunner(command, relative(workspace.root, process.cwd()));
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
