/** The options that pick a turn, file, edit or hunk, shared by `diff`, `undo` and `keep`. */
import type { Command } from "commander";
import type { Target, TurnSummary } from "../protocol.js";
import type { Workspace } from "../workspace.js";
import { pathMeant, positiveInteger, turnMeant } from "./context.js";
import { plain } from "./terminal.js";

export interface TargetFlags {
  file?: string;
  hunk?: number;
  edit?: number;
}

export function withTargetOptions(command: Command): Command {
  return command
    .argument("[turn]", "the turn's number", positiveInteger)
    .option("--file <path>", "only this file or folder")
    .option(
      "--hunk <n>",
      "only this hunk of the file or edit, as numbered by `turnback diff`",
      positiveInteger,
    )
    .option("--edit <id>", "only this edit, as numbered by `turnback log TURN`", positiveInteger);
}

export async function targetMeant(
  workspace: Workspace,
  number: number | undefined,
  { file, hunk, edit }: TargetFlags,
): Promise<{ target: Target; label: string; turn?: TurnSummary }> {
  if (hunk && !edit && file === undefined) throw new Error("--hunk needs --file or --edit.");
  const path = file === undefined ? undefined : pathMeant(workspace, file);
  const part = [hunk && `hunk ${hunk} of`, path !== undefined && `${plain(path || ".")} in`].filter(Boolean);
  if (edit) {
    const [found] = workspace.site.store.ledger.editsById([edit]);
    if (number && found && found.turn !== number)
      throw new Error(`Edit ${edit} is not part of turn ${number}.`);
    return {
      target: { scope: { kind: "edit", edit }, path, hunk },
      label: [...part, `edit ${edit}`].join(" "),
    };
  }
  const turn = await turnMeant(workspace, number, path);
  return {
    target: { scope: { kind: "turn", turn: turn.turn }, path, hunk },
    label: [...part, `turn ${turn.turn}`].join(" "),
    turn,
  };
}
