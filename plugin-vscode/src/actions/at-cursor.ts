/** The commands that act on what the cursor is in. */
import type { Target } from "turnback/protocol";
import { type TextEditor, window } from "vscode";
import { hunkAtCursor, rangeOf } from "../editor/lines.js";
import { type Hunk, type Sheet, type Sheets, targetOf } from "../editor/sheets.js";
import type { Project } from "../project.js";
import { t } from "../strings/index.js";
import { mention } from "../wording.js";

/** The latest of the hunk's edits that wrote the cursor's line, or else any line of the hunk. */
async function editOf(
  sheets: Sheets,
  sheet: Sheet,
  hunk: Hunk,
  editor: TextEditor,
): Promise<Target | undefined> {
  const { document } = editor;
  let nearby: Target | undefined;
  for (const edit of hunk.change.edits.toReversed()) {
    const scope = { kind: "edit", edit } as const;
    const { changes } = await sheet.project.service.changes({ scope });
    const { hunks } = await sheets.place(sheet, changes, document, sheet.side);
    const own = hunks.flatMap(({ added, removed }) => [...added, ...removed.map(({ lines }) => lines)]);
    const ranges = own.map((lines) => rangeOf(lines, document));
    const target = { scope, view: changes[0]?.view, pendingOnly: true };
    if (ranges.some((range) => range.contains(editor.selection.active))) return target;
    if (ranges.some((range) => range.intersection(rangeOf(hunk.lines, document)))) nearby ??= target;
  }
  return nearby;
}

export async function actAtCursor(
  sheets: Sheets,
  unit: "hunk" | "edit",
  act: (project: Project, target: Target, path: string) => Promise<void>,
): Promise<void> {
  const editor = window.activeTextEditor;
  const sheet = editor && (await sheets.of(editor.document));
  const hunk = sheet && hunkAtCursor(sheet.hunks, editor);
  const target = hunk && (unit === "hunk" ? targetOf(hunk) : await editOf(sheets, sheet, hunk, editor));
  if (sheet && target) await act(sheet.project, target, sheet.path);
  else mention(t.editor.noHunk);
}
