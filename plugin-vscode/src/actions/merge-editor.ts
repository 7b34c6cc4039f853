/** Conflicts in VS Code's merge editor, a file at a time. The undo counts as made once the last is complete. */
import type { Obstacle, State } from "turnback/protocol";
import { type Confirmation, namesOf, reveal } from "turnback/view";
import { commands, window } from "vscode";
import { versionUri } from "../editor/versions.js";
import type { Project } from "../project.js";
import { t } from "../strings/index.js";
import { showFailure, tell, withoutLinks } from "../wording.js";

interface MarkedFile {
  path: string;
  sides: NonNullable<Obstacle["sides"]>;
  /** Who wrote the later lines. */
  by: string;
}

let merging: { project: Project; files: MarkedFile[]; finish(): Promise<unknown> } | undefined;

/** `confirmed` has been written, perhaps with markers. `finish` is called when the user has settled them all. */
export async function mergeMarked(project: Project, confirmed: Confirmation, finish: () => Promise<unknown>) {
  const isMarked = (path: string) => confirmed.outcome.files.some((it) => it.path === path && it.markers > 0);
  const files = confirmed.obstacles.flatMap(({ path, sides, by }) =>
    sides && isMarked(path) ? { path, sides, by: namesOf(by, t) } : [],
  );
  if (files.length === 0) return;
  merging = { project, files, finish };
  await openNext();
}

async function openNext(): Promise<void> {
  const file = merging?.files[0];
  await commands.executeCommand("setContext", "turnback.merging", !!file);
  if (!merging || !file) return;
  const { project } = merging;
  const { path, sides, by } = file;
  const uriOf = (state: State) => versionUri({ project, path }, { state });
  // The Git extension opens it in the same way. There is no other.
  await commands.executeCommand("_open.mergeEditor", {
    base: uriOf(sides.written),
    input1: { uri: uriOf(sides.wanted), title: t.conflict.wanted },
    input2: { uri: uriOf(sides.current), title: t.conflict.current(by) },
    output: project.uriOf(path),
  });
  const hint = withoutLinks(project.named(t.editor.settleIn(reveal(path))));
  window
    .showInformationMessage(hint, t.editor.completeUndo)
    .then((pressed) => (pressed && merging?.files[0] === file ? completeMerge() : undefined))
    .then(undefined, showFailure);
}

export async function completeMerge(): Promise<void> {
  const file = merging?.files[0];
  if (!merging || !file) return tell(t.editor.noMerge);
  const { project, files, finish } = merging;
  // It saves the result, and first asks about conflicts that are still open. The editor may be closed by now.
  const isOpen = window.activeTextEditor?.document.uri.path === project.uriOf(file.path).path;
  const accepted =
    isOpen && (await commands.executeCommand<{ successful: boolean }>("mergeEditor.acceptMerge"));
  if (accepted && !accepted.successful) return;
  files.shift();
  await openNext();
  if (files.length === 0) await finish();
}
