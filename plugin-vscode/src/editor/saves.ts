/** Tells the recorder what the user writes, which is theirs even while an agent's command is running. */
import { setTimeout as sleep } from "node:timers/promises";
import { Disposable, type FileRenameEvent, type TextDocument, type Uri, workspace } from "vscode";
import { settleReverted } from "../actions/decide.js";
import { isInsideRoot } from "../project.js";
import type { Projects } from "../projects.js";
import type { Sheets } from "./sheets.js";

/** VS Code stops calling a listener that holds up saves for longer than 1.5 s. */
const MAX_DELAY_MS = 1000;

export function reportSaves(projects: Projects, sheets: Sheets): Disposable {
  // Recording never fails a save. What it misses here, the next scan finds.
  const report = (moment: "beforeUserSave" | "afterUserSave", uris: readonly Uri[]): Promise<unknown> =>
    Promise.allSettled(
      uris.map(async (uri) => {
        for (const { project, path } of (await projects.filesAt(uri)).filter(isInsideRoot)) {
          await projects.backend[moment](project.root, path);
        }
      }),
    );
  const before = (event: { waitUntil(work: Thenable<unknown>): void }, uris: readonly Uri[]): void =>
    event.waitUntil(
      Promise.race([report("beforeUserSave", uris), sleep(MAX_DELAY_MS)]).then(() => undefined),
    );
  const after = (uris: readonly Uri[]) => report("afterUserSave", uris);
  const bothEnds = (files: FileRenameEvent["files"]): Uri[] =>
    files.flatMap(({ oldUri, newUri }) => [oldUri, newUri]);

  async function saved(document: TextDocument): Promise<void> {
    await after([document.uri]);
    await settleReverted(() => sheets.of(document));
  }

  return Disposable.from(
    workspace.onWillSaveTextDocument((event) => before(event, [event.document.uri])),
    workspace.onDidSaveTextDocument(saved),
    workspace.onWillSaveNotebookDocument((event) => before(event, [event.notebook.uri])),
    workspace.onDidSaveNotebookDocument(({ uri }) => after([uri])),
    workspace.onWillCreateFiles((event) => before(event, event.files)),
    workspace.onDidCreateFiles(({ files }) => after(files)),
    workspace.onWillDeleteFiles((event) => before(event, event.files)),
    workspace.onDidDeleteFiles(({ files }) => after(files)),
    workspace.onWillRenameFiles((event) => before(event, bothEnds(event.files))),
    workspace.onDidRenameFiles(({ files }) => after(bothEnds(files))),
  );
}
