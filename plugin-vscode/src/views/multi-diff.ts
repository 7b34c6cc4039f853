/** Many files in one scrolling diff. */
import { inTreeOrder } from "turnback/view";
import { commands } from "vscode";
import type { Project, ProjectFile } from "../project.js";
import { t } from "../strings/index.js";
import { tell } from "../wording.js";
import { pendingSides, recordedSides, type Sides, showChange, showPendingDiff } from "./diffs.js";

async function showAll(title: string, all: Sides[]): Promise<void> {
  if (all.length === 0) return tell(t.noChanges);
  const entries = all.map(({ project, path, before, after, missing }) => [
    project.uriOf(path),
    missing === "before" ? undefined : before,
    missing === "after" ? undefined : after,
  ]);
  await commands.executeCommand("vscode.changes", title, entries);
}

export async function showPending(files: ProjectFile[]): Promise<void> {
  await showAll(t.editor.pending, (await Promise.all(files.map(pendingSides))).flat());
}

export async function showTurn(project: Project, turn: number): Promise<void> {
  const { changes } = await project.service.changes({ scope: { kind: "turn", turn } });
  const own = inTreeOrder(changes.filter(({ author }) => author !== "outside"));
  await showAll(
    t.turn(turn),
    own.map((change) => recordedSides(project, change)),
  );
}

/** What one turn did to one file: live, if that is just what is pending in it. */
export async function showFileOfTurn(file: ProjectFile, turn: number, edits: number[]): Promise<void> {
  const { project, path } = file;
  const pending = project.pendingIn(path).flatMap((change) => change.edits);
  if (pending.length === edits.length && pending.every((edit) => edits.includes(edit)))
    return showPendingDiff(file);
  const { changes } = await project.service.changes({ scope: { kind: "turn", turn }, path });
  const own = changes.filter((change) => change.edits.some((edit) => edits.includes(edit)));
  if (own[0] && own.length === 1) await showChange(project, own[0], t.turn(turn));
  else
    await showAll(
      t.turn(turn),
      own.map((change) => recordedSides(project, change)),
    );
}
