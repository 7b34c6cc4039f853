/** Tells the recorder what the user writes, which is theirs even while an agent's command is running. */
import { setTimeout as sleep } from "node:timers/promises";
import { Disposable, type FileRenameEvent, type Uri, workspace } from "vscode";
import { isInsideRoot, type Project } from "../project.js";
import type { Projects } from "../projects.js";

/** VS Code stops calling a listener that holds up saves for longer than 1.5 s. */
const MAX_DELAY_MS = 1000;
const MAX_SAVE_MS = 10_000;

export function reportSaves(projects: Projects): Disposable {
  const { backend } = projects;
  const beganAt = new Map<string, number>();

  // Recording never fails a save. What it misses here, the next scan finds.
  async function report(uris: readonly Uri[], send: (root: string, paths: string[]) => Promise<void>) {
    const located = await Promise.allSettled(uris.map((uri) => projects.filesAt(uri)));
    const files = located.flatMap((it) => (it.status === "fulfilled" ? it.value : [])).filter(isInsideRoot);
    const pathsIn = (own: Project) => files.filter(({ project }) => project === own).map(({ path }) => path);
    const concerned = [...new Set(files.map(({ project }) => project))];
    await Promise.allSettled(concerned.map((project) => send(project.root, pathsIn(project))));
  }

  function before(event: { waitUntil(work: Thenable<unknown>): void }, uris: readonly Uri[]): void {
    for (const { fsPath } of uris) beganAt.set(fsPath, Date.now());
    const reported = report(uris, (root, paths) => backend.beforeUserSave(root, paths));
    event.waitUntil(Promise.race([reported, sleep(MAX_DELAY_MS)]).then(() => undefined));
  }

  function after(uris: readonly Uri[]): Promise<unknown> {
    // A save that failed reports no end, and its start must not date a later one that reports none.
    const began = Math.min(...uris.map(({ fsPath }) => beganAt.get(fsPath) ?? 0));
    const isRecent = Date.now() - began < MAX_SAVE_MS;
    for (const { fsPath } of uris) beganAt.delete(fsPath);
    return report(uris, (root, paths) => backend.afterUserSave(root, paths, isRecent ? began : undefined));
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
