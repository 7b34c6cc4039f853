import { commands, Location, type TextDocument, workspace } from "vscode";
import type { Project } from "../project.js";
import { recordedSides } from "../views/diffs.js";
import type { Hunk, HunkTracker } from "./document-hunks.js";
import { rangeOf } from "./lines.js";

/** Opens the earlier text below the hunk. Stable API has no other way to put code between lines. */
export async function peekRemoved(
  tracker: HunkTracker,
  project: Project,
  hunk: Hunk,
  document: TextDocument,
): Promise<void> {
  const earlier = await workspace.openTextDocument(recordedSides(project, hunk.change).before);
  const { hunks } = await tracker.place(
    { project, path: hunk.change.path },
    [hunk.change],
    earlier,
    "before",
  );
  const removed = hunks.find((it) => it.hunk === hunk.hunk)?.added ?? [];
  const spans = removed.length ? removed : [hunk.change.hunks[hunk.hunk - 1]?.before ?? hunk.lines];
  const places = spans.map((lines) => new Location(earlier.uri, rangeOf(lines, earlier).start));
  const { end } = rangeOf(hunk.removed[0]?.lines ?? hunk.lines, document);
  await commands.executeCommand("editor.action.peekLocations", document.uri, end, places, "peek");
}
