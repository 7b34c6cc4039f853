import { Selection, type TextDocument, TextEditorRevealType, window, workspace } from "vscode";
import { rangeOf } from "../editor/lines.js";
import { type Hunk, hasText, type Sheets } from "../editor/sheets.js";
import { fileBehind } from "../editor/versions.js";
import type { Projects } from "../projects.js";
import { t } from "../strings/index.js";
import { showChanges } from "../views/changes-pick.js";
import { mention } from "../wording.js";

async function reveal(document: TextDocument, hunk: Hunk): Promise<void> {
  const active = window.activeTextEditor;
  const editor = active?.document === document ? active : await window.showTextDocument(document);
  const range = rangeOf(hunk.lines, document);
  editor.selection = new Selection(range.start, range.start);
  editor.revealRange(range, TextEditorRevealType.InCenterIfOutsideViewport);
}

/** Goes to the next pending hunk in that direction, on into the other files and round to the start. */
export async function goToChange(projects: Projects, sheets: Sheets, direction: 1 | -1): Promise<void> {
  const ordered = <Item>(items: Item[]): Item[] => (direction > 0 ? items : items.toReversed());
  const hunksOf = async (document: TextDocument) => ordered((await sheets.of(document))?.hunks ?? []);

  const editor = window.activeTextEditor;
  if (editor) {
    const { document, selection } = editor;
    const isAhead = ({ lines }: Hunk) =>
      (rangeOf(lines, document).start.line - selection.active.line) * direction > 0;
    const ahead = (await hunksOf(document)).find(isAhead);
    if (ahead) return reveal(document, ahead);
  }

  const files = ordered(projects.pendingFiles());
  const here = editor && (await fileBehind(projects, editor.document.uri));
  const next = files.findIndex(({ project, path }) => project === here?.project && path === here.path) + 1;
  for (const { project, path, changes } of [...files.slice(next), ...files.slice(0, next)]) {
    if (!changes.some(hasText)) continue;
    // It may have been deleted since.
    const document = await workspace.openTextDocument(project.uriOf(path)).then(undefined, () => undefined);
    const [first] = document ? await hunksOf(document) : [];
    if (document && first) return reveal(document, first);
  }
  // What is left, such as deleted files and images, has no line to go to.
  if (files.length > 0) await showChanges(projects);
  else mention(t.nothingPending);
}
