import type { Command } from "commander";
import { withHistory } from "../context.js";
import { type TargetFlags, targetMeant, withTargetOptions } from "../target.js";
import { plural, print } from "../terminal.js";

function keep(number: number | undefined, flags: TargetFlags & { all?: boolean }): Promise<void> {
  return withHistory(async (workspace) => {
    const { target, label } = flags.all
      ? { target: { scope: { kind: "pending" } } as const, label: "all that was pending" }
      : await targetMeant(workspace, number, flags);
    const { verdict, paths } = await workspace.review.keep(target);
    print(
      verdict === "done" ? `Kept ${label}: ${plural(paths.length, "file")}.` : "Nothing there is pending.",
    );
  });
}

export function addKeep(program: Command): void {
  const command = program
    .command("keep")
    .description("take a turn, file, edit or hunk off the pending list; writes no file");
  withTargetOptions(command).option("--all", "everything that is pending").action(keep);
}
