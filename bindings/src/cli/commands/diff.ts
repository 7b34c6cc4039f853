import type { Command } from "commander";
import { engine } from "../../engine/engine.js";
import type { Change } from "../../protocol.js";
import type { Workspace } from "../../workspace.js";
import { positiveInteger, withHistory } from "../context.js";
import { printChanges } from "../diff-text.js";
import { type TargetFlags, targetMeant } from "../target.js";
import { print, warn } from "../terminal.js";
import { turnHeading } from "../turn-text.js";

function printPatch(workspace: Workspace, changes: Change[]): void {
  const warned = new Set<string>();
  for (const change of changes) {
    const patch = change.outsideRoot ? undefined : engine().patchOf(change, workspace.site.store.versions);
    if (patch) process.stdout.write(patch);
    else if (!warned.has(change.path)) {
      warned.add(change.path);
      warn(`${change.path} is left out of the patch: ${whyLeftOut(change)}.`);
    }
  }
}

function whyLeftOut({ outsideRoot, content }: Change): string {
  if (outsideRoot) return "it lies outside the workspace";
  if (content === "fragment") return "only excerpts are known, which a terminal or `turnback review` shows";
  return "its contents are not in the history";
}

function diff(number: number | undefined, flags: TargetFlags): Promise<void> {
  return withHistory(async (workspace) => {
    const { target, turn } = await targetMeant(workspace, number, flags);
    const { scope, path } = target;
    const all = (await workspace.review.changes({ scope, path })).changes;
    if (path !== undefined && !all.length) throw new Error(`No change to ${path || "."} is recorded there.`);
    // As with undo, what others changed comes only by name.
    const own = all.filter(({ author }) => author !== "outside");
    const changes = own.length || (turn && path === undefined) ? own : all;
    if (!process.stdout.isTTY) return printPatch(workspace, changes);
    if (turn) print(...turnHeading(turn));
    await printChanges(workspace.review, changes);
  });
}

export function addDiff(program: Command): void {
  program
    .command("diff")
    .description("show what a turn changed; piped, a patch that `git apply` takes")
    .argument("[turn]", "the turn's number", positiveInteger)
    .option("--file <path>", "only this file or folder")
    .option("--edit <id>", "one edit, as numbered by `turnback log TURN`", positiveInteger)
    .action(diff);
}
