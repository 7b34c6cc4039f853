/** The commands that act on what the cursor is in. */
import type { Target } from "turnback/protocol";
import { type TextEditor, window } from "vscode";
import { type DocumentHunks, type Hunk, type HunkTracker, targetOf } from "../editor/document-hunks.js";
import { hunkAtCursor, rangeOf } from "../editor/lines.js";
import { t } from "../strings/index.js";
import { mention } from "../wording.js";
import type { Decision } from "./decide.js";

/** The latest of the hunk's edits that wrote the cursor's line, or else any line of the hunk. */
async function editOf(
  tracker: HunkTracker,
  placed: DocumentHunks,
  hunk: Hunk,
  editor: TextEditor,
): Promise<Target | undefined> {
  const { document } = editor;
  let nearby: Target | undefined;
  for (const edit of hunk.change.edits.toReversed()) {
    const scope = { kind: "edit", edit } as const;
    const { changes } = await placed.project.service.changes({ scope });
    const { hunks } = await tracker.place(placed, changes, document, placed.side);
    const own = hunks.flatMap(({ added, removed }) => [...added, ...removed.map(({ lines }) => lines)]);
    const ranges = own.map((lines) => rangeOf(lines, document));
    const target = { scope, view: changes[0]?.view, pendingOnly: true };
    if (ranges.some((range) => range.contains(editor.selection.active))) return target;
    if (ranges.some((range) => range.intersection(rangeOf(hunk.lines, document)))) nearby ??= target;
  }
  return nearby;
}

export async function actAtCursor(tracker: HunkTracker, unit: "hunk" | "edit", act: Decision): Promise<void> {
  const editor = window.activeTextEditor;
  const placed = editor && (await tracker.of(editor.document));
  const hunk = placed && hunkAtCursor(placed.hunks, editor);
  const target = hunk && (unit === "hunk" ? targetOf(hunk) : await editOf(tracker, placed, hunk, editor));
  if (placed && target) await act(placed.project, target, placed.path);
  else mention(t.editor.noHunk);
}
