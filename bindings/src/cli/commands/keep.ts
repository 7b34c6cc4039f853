import type { Command } from "commander";
import type { Target } from "../../protocol.js";
import type { Workspace } from "../../workspace.js";
import { pathMeant, withHistory } from "../context.js";
import { type TargetFlags, targetMeant, withTargetOptions } from "../target.js";
import { plain, plural, print } from "../terminal.js";

function allPending(
  workspace: Workspace,
  number: number | undefined,
  { file, edit, hunk }: TargetFlags,
): { target: Target; label: string } {
  if (number || edit || hunk)
    throw new Error("--all goes with --file, but not with a turn, --edit or --hunk.");
  const path = file === undefined ? undefined : pathMeant(workspace, file);
  const label = `all that was pending${path ? ` in ${plain(path)}` : ""}`;
  return { target: { scope: { kind: "pending" }, path }, label };
}

function keep(number: number | undefined, flags: TargetFlags & { all?: boolean }): Promise<void> {
  return withHistory(async (workspace) => {
    const { target, label } = flags.all
      ? allPending(workspace, number, flags)
      : await targetMeant(workspace, number, flags);
    const { verdict, paths } = await workspace.review.keep(target);
    print(
      verdict === "done"
        ? `Kept ${label}: ${plural(paths.length, "file")}.`
        : flags.all
          ? "Nothing is pending."
          : `Nothing is pending in ${label}.`,
    );
  });
}

export function addKeep(program: Command): void {
  const command = program
    .command("keep")
    .description("take a turn, file, edit or hunk off the pending list; writes no file");
  withTargetOptions(command).option("--all", "everything that is pending").action(keep);
}
