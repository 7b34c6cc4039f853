import type { ExtensionContext } from "vscode";
import { startBackend } from "./backend.js";
import { registerCommands } from "./commands.js";
import { showComments } from "./comments/controller.js";
import { HunkTracker } from "./editor/document-hunks.js";
import { showLenses } from "./editor/lenses.js";
import { showMarks } from "./editor/marks.js";
import { provideVersions } from "./editor/providers.js";
import { reportSaves } from "./editor/saves.js";
import { handlersOf } from "./handlers.js";
import { Projects } from "./projects.js";
import { announceWork } from "./views/announcements.js";
import { showStatus } from "./views/status-bar.js";
import { showTree } from "./views/tree.js";
import { showFailure } from "./wording.js";

let shutDown: (() => Promise<unknown>) | undefined;

export function activate({ subscriptions, workspaceState }: ExtensionContext): void {
  const { backend, stop } = startBackend();
  const projects = new Projects(backend);
  const tracker = new HunkTracker(projects);
  subscriptions.push(
    tracker,
    provideVersions(projects, tracker),
    showMarks(tracker),
    showLenses(tracker),
    showStatus(projects, tracker),
    showComments(projects),
    showTree(projects),
    announceWork(projects),
    reportSaves(projects),
    registerCommands(handlersOf(projects, tracker, workspaceState), projects.ready),
  );
  projects.ready.then(() => backend.updateCli()).catch(showFailure);
  shutDown = () => projects.close().finally(stop);
}

export function deactivate(): Promise<unknown> | undefined {
  return shutDown?.();
}
