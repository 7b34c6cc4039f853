import type { Command } from "commander";
import type { Outcome, UndoOptions } from "../../protocol.js";
import { en } from "../../view/strings/en.js";
import type { Workspace } from "../../workspace.js";
import { pathMeant, positiveInteger, withHistory } from "../context.js";
import { Refusal } from "../exit.js";
import { REMEDIES } from "../outcome-text.js";
import { takeBack } from "../take-back.js";
import { type TargetFlags, targetMeant, withTargetOptions } from "../target.js";
import { printJson, warn } from "../terminal.js";

type Flags = UndoOptions & { json?: boolean };

const AFTERWARDS = "`turnback redo` takes this back.";

function withUndoOptions(command: Command): Command {
  return command
    .option("--partial", REMEDIES.partial)
    .option("--uncertain", REMEDIES.uncertain)
    .option("--force", REMEDIES.force)
    .option("--dry-run", "say what would be written, and write nothing")
    .option("--json", "print the outcome as JSON");
}

/** A refusal that comes before there is a plan still owes `--json` an outcome. */
async function answering(flags: Flags, work: (workspace: Workspace) => Promise<void>): Promise<void> {
  try {
    await withHistory(work);
  } catch (error) {
    if (flags.json && error instanceof Refusal) {
      const empty = { files: [], obstacles: [], remedies: [], running: [], digest: "" };
      printJson({ verdict: "nothing", dryRun: flags.dryRun === true, ...empty } satisfies Outcome);
    }
    throw error;
  }
}

function undo(number: number | undefined, flags: TargetFlags & Flags): Promise<void> {
  return answering(flags, async (workspace) => {
    const { target, label, turn } = await targetMeant(workspace, number, flags);
    for (const gap of turn?.gaps ?? []) warn(en.gap[gap]);
    // What was kept is undone only by name.
    const pendingOnly = turn !== undefined && number === undefined && target.path === undefined;
    if (pendingOnly && turn.status !== "pending") {
      const { verdict } = await workspace.review.undo({ ...target, pendingOnly, dryRun: true });
      if (verdict === "nothing") {
        throw new Refusal(
          `Turn ${turn.turn} was kept or committed. To undo it all the same, name it: turnback undo ${turn.turn}`,
        );
      }
    }
    await takeBack((options) => workspace.review.undo({ ...target, pendingOnly, ...options }), flags, {
      request: `undo ${label}`,
      done: `Undid ${label}`,
      afterwards: AFTERWARDS,
    });
  });
}

export function addUndo(program: Command): void {
  const command = program
    .command("undo")
    .description("take back a turn, file, edit or hunk; later changes survive");
  withUndoOptions(withTargetOptions(command)).action(undo);
}

export function addRestore(program: Command): void {
  const command = program
    .command("restore")
    .description("go back to before a turn: undo it and the same session's later ones")
    .argument("<turn>", "the turn's number", positiveInteger);
  withUndoOptions(command).action((turn: number, flags: Flags) =>
    answering(flags, ({ review }) =>
      takeBack((options) => review.undo({ scope: { kind: "since", turn }, ...options }), flags, {
        request: `restore the checkpoint before turn ${turn}`,
        done: `Restored the checkpoint before turn ${turn}`,
        afterwards: AFTERWARDS,
      }),
    ),
  );
}

export function addRedo(program: Command): void {
  const command = program
    .command("redo")
    .description("take back the latest undo or restore")
    .argument("[turn]", "take back the undos of this turn instead", positiveInteger)
    .option("--file <path>", "only this file or folder");
  withUndoOptions(command).action((turn: number | undefined, flags: Flags & { file?: string }) =>
    answering(flags, (workspace) => {
      const path = flags.file === undefined ? undefined : pathMeant(workspace, flags.file);
      return takeBack((options) => workspace.review.redo({ turn, path, ...options }), flags, {
        request: "redo",
        done: "Redid",
      });
    }),
  );
}
