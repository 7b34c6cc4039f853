import { inTreeOrder } from "turnback/view";
import {
  Selection,
  type TextDocument,
  type TextEditor,
  TextEditorRevealType,
  window,
  workspace,
} from "vscode";
import { type Hunk, type HunkTracker, hasText } from "../editor/document-hunks.js";
import { rangeOf } from "../editor/lines.js";
import { fileBehind } from "../editor/versions.js";
import type { ProjectFile } from "../project.js";
import type { Projects } from "../projects.js";
import { t } from "../strings/index.js";
import { showChanges } from "../views/changes-pick.js";
import { mention, showFailure } from "../wording.js";

/** In any other editor, a cursor at the very top is only where the file opened. */
const visited = new WeakSet<TextEditor>();

async function reveal(document: TextDocument, hunk: Hunk): Promise<void> {
  const active = window.activeTextEditor;
  const editor = active?.document === document ? active : await window.showTextDocument(document);
  const range = rangeOf(hunk.lines, document);
  visited.add(editor);
  editor.selection = new Selection(range.start, range.start);
  editor.revealRange(range, TextEditorRevealType.InCenterIfOutsideViewport);
}

/** The pending files in their order, with `here` in its place even if it has nothing pending. */
function filesAround(projects: Projects, here: ProjectFile | undefined): ProjectFile[] {
  return projects.all.flatMap((project) => {
    const paths = new Set([...project.pending.keys(), ...(project === here?.project ? [here.path] : [])]);
    return inTreeOrder([...paths].map((path) => ({ project, path })));
  });
}

let moving: Promise<unknown> = Promise.resolve();

/** Goes to the next pending hunk in that direction, on into the other files and round to the start. */
export function goToChange(projects: Projects, tracker: HunkTracker, direction: 1 | -1): Promise<unknown> {
  // Each press starts where the one before arrived.
  moving = moving.then(() => move(projects, tracker, direction)).catch(showFailure);
  return moving;
}

async function move(projects: Projects, tracker: HunkTracker, direction: 1 | -1): Promise<void> {
  const ordered = <Item>(items: Item[]): Item[] => (direction > 0 ? items : items.toReversed());
  const hunksOf = async (document: TextDocument) => ordered((await tracker.of(document))?.hunks ?? []);

  const editor = window.activeTextEditor;
  if (editor) {
    const { document, selection } = editor;
    const line =
      document.offsetAt(selection.active) === 0 && !visited.has(editor) ? -1 : selection.active.line;
    const isAhead = ({ lines }: Hunk) => (rangeOf(lines, document).start.line - line) * direction > 0;
    const ahead = (await hunksOf(document)).find(isAhead);
    if (ahead) return reveal(document, ahead);
  }

  const here = editor && (await fileBehind(projects, editor.document.uri));
  const files = ordered(filesAround(projects, here));
  const next = files.findIndex(({ project, path }) => project === here?.project && path === here.path) + 1;
  for (const { project, path } of [...files.slice(next), ...files.slice(0, next)]) {
    if (!project.pendingIn(path).some(hasText)) continue;
    // It may have been deleted since.
    const document = await workspace.openTextDocument(project.uriOf(path)).then(undefined, () => undefined);
    const [first] = document ? await hunksOf(document) : [];
    if (document && first) return reveal(document, first);
  }
  // What is left, such as deleted files and images, has no line to go to.
  if (projects.pendingFiles().length > 0) await showChanges(projects);
  else mention(t.nothingPending);
}
