/** Tells the recorder what the user writes, which is theirs even while an agent's command is running. */
import { setTimeout as sleep } from "node:timers/promises";
import { Disposable, type FileRenameEvent, type Uri, workspace } from "vscode";
import { isInsideRoot, type ProjectFile } from "../project.js";
import type { Projects } from "../projects.js";

/** VS Code stops calling a listener that holds up saves for longer than 1.5 s. */
const MAX_DELAY_MS = 1000;
const MAX_SAVE_MS = 10_000;

export function reportSaves(projects: Projects): Disposable {
  const { backend } = projects;
  const beganAt = new Map<string, number>();

  // Recording never fails a save. What it misses here, the next scan finds.
  const report = (uris: readonly Uri[], send: (file: ProjectFile, uri: Uri) => Promise<void>) =>
    Promise.allSettled(
      uris.map(async (uri) => {
        for (const file of (await projects.filesAt(uri)).filter(isInsideRoot)) await send(file, uri);
      }),
    );

  function before(event: { waitUntil(work: Thenable<unknown>): void }, uris: readonly Uri[]): void {
    for (const { fsPath } of uris) beganAt.set(fsPath, Date.now());
    const reported = report(uris, ({ project, path }) => backend.beforeUserSave(project.root, path));
    event.waitUntil(Promise.race([reported, sleep(MAX_DELAY_MS)]).then(() => undefined));
  }

  function after(uris: readonly Uri[]): Promise<unknown> {
    // A save that failed reports no end, and its start must not date a later one that reports none.
    const ifRecent = (at = 0) => (Date.now() - at < MAX_SAVE_MS ? at : undefined);
    const began = new Map(uris.map((uri) => [uri, ifRecent(beganAt.get(uri.fsPath))]));
    for (const { fsPath } of uris) beganAt.delete(fsPath);
    return report(uris, ({ project, path }, uri) =>
      backend.afterUserSave(project.root, path, began.get(uri)),
    );
  }

  const bothEnds = (files: FileRenameEvent["files"]): Uri[] =>
    files.flatMap(({ oldUri, newUri }) => [oldUri, newUri]);

  return Disposable.from(
    workspace.onWillSaveTextDocument((event) => before(event, [event.document.uri])),
    workspace.onDidSaveTextDocument(({ uri }) => after([uri])),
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
