/** One file in VS Code's own diff editor. */
import { existsSync } from "node:fs";
import type { Change, State } from "turnback/protocol";
import { hasRows, isImage, notesOf, reveal, splitPath } from "turnback/view";
import { commands, type TextDocumentShowOptions, type Uri, workspace } from "vscode";
import { hasText, isTooLarge } from "../editor/document-hunks.js";
import { BYTES_SCHEME, TEXT_SCHEME, versionUri } from "../editor/versions.js";
import type { Project, ProjectFile } from "../project.js";
import { t } from "../strings/index.js";
import { tell } from "../wording.js";

export interface Sides extends ProjectFile {
  before: Uri;
  after: Uri;
  /** The side on which the file does not exist. */
  missing?: "before" | "after";
}

/** The two recorded sides of a change. Both are read-only. */
export function recordedSides(project: Project, change: Change): Sides {
  const scheme = change.content === "binary" ? BYTES_SCHEME : TEXT_SCHEME;
  const sideOf = (side: "before" | "after", path: string): Uri => {
    const state: State = change[side].kind === "uncaptured" ? { kind: "absent" } : change[side];
    return versionUri({ project, path }, { state, of: { change: change.id, side } }, scheme);
  };
  const { path, from, kind } = change;
  const missing = kind === "created" ? "before" : kind === "deleted" ? "after" : undefined;
  return { project, path, before: sideOf("before", from ?? path), after: sideOf("after", path), missing };
}

/** The file itself, which can be edited, against what undoing its pending changes would leave. */
export async function pendingSides(file: ProjectFile): Promise<Sides[]> {
  const { project, path } = file;
  const changes = project.pendingIn(path);
  const uri = project.uriOf(path);
  const canBeLive = changes.every(hasText) && existsSync(uri.fsPath);
  const document = canBeLive && (await workspace.openTextDocument(uri).then(undefined, () => undefined));
  if (!document || isTooLarge(document)) return changes.map((change) => recordedSides(project, change));
  const missing = changes.length === 1 && changes[0]?.kind === "created" ? "before" : undefined;
  return [{ project, path, before: versionUri(file, {}), after: uri, missing }];
}

export async function showSides(
  sides: Sides,
  label: string,
  options?: TextDocumentShowOptions,
): Promise<void> {
  const title = `${reveal(splitPath(sides.path).name)} (${label})`;
  // An image that is not there would show as one that failed to load.
  const only =
    sides.after.scheme === BYTES_SCHEME &&
    sides.missing &&
    sides[sides.missing === "before" ? "after" : "before"];
  if (only) await commands.executeCommand("vscode.open", only, options, title);
  else await commands.executeCommand("vscode.diff", sides.before, sides.after, title, options);
}

/** Says what a diff editor cannot show. False if it would show nothing at all. */
function explain(change: Change): boolean {
  if (hasRows(change) || isImage(change)) return true;
  tell(`${change.path}: ${notesOf(change, t).join(" ") || t.noLines}`);
  return false;
}

export async function showChange(project: Project, change: Change, label: string): Promise<void> {
  if (explain(change)) await showSides(recordedSides(project, change), label);
}

export async function showPendingDiff(file: ProjectFile, options?: TextDocumentShowOptions): Promise<void> {
  const latest = file.project.pendingIn(file.path).at(-1);
  if (!latest) return tell(t.editor.nothingInFile);
  const sides = explain(latest) && (await pendingSides(file)).at(-1);
  if (sides) await showSides(sides, t.status.pending, options);
}
