import { type Intent, reveal, send } from "turnback/view";
import { window, workspace } from "vscode";
import type { Project } from "../project.js";
import { t } from "../strings/index.js";

async function pathsAtStake({ service }: Project, intent: Intent): Promise<Set<string>> {
  const widest = {
    intent,
    choices: { uncertain: true, force: true, kept: true },
    resolutions: [],
    otherSessions: [],
  };
  const { files } = await send(service, widest, { dryRun: true });
  // Saving where there is no file would put one in the undo's way. The typing stays in the editor.
  return new Set(files.filter(({ before }) => before.kind !== "absent").map(({ path }) => path));
}

async function agrees(question: string, detail: string, button: string): Promise<boolean> {
  return (await window.showWarningMessage(question, { modal: true, detail }, button)) !== undefined;
}

/**
 * An undo works on the bytes on disk, since a buffer has lost the file's line ends and byte order mark. Typing
 * is saved first, so that the undo merges around it like any hand edit. False if the user would rather not.
 */
export async function secureTyping(project: Project, intent: Intent): Promise<boolean> {
  const open = [...workspace.textDocuments, ...workspace.notebookDocuments];
  const dirty = open.filter(({ isDirty, uri }) => isDirty && uri.scheme === "file");
  if (dirty.length === 0) return true;
  const paths = await pathsAtStake(project, intent);
  const located = await Promise.all(
    dirty.map(async (document) => ({ document, path: await project.pathOf(document.uri) })),
  );
  const atStake = located.filter(({ path }) => paths.has(path));
  if (atStake.length === 0) return true;

  const { unsaved, unsavedNote, saveFirst, notSaved, notSavedNote, diskOnly } = t.editor;
  if (
    !(await agrees(project.named(unsaved(atStake.map(({ path }) => reveal(path)))), unsavedNote, saveFirst))
  )
    return false;
  for (const { document, path } of atStake) {
    const isSaved = !document.isDirty || (await document.save());
    if (!isSaved && !(await agrees(project.named(notSaved(reveal(path))), notSavedNote, diskOnly)))
      return false;
  }
  return true;
}
