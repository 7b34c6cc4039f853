import type { ExtensionContext } from "vscode";
import { startBackend } from "./backend.js";
import { registerCommands } from "./commands.js";
import { showLenses } from "./editor/lenses.js";
import { showMarks } from "./editor/marks.js";
import { provideVersions } from "./editor/providers.js";
import { reportSaves } from "./editor/saves.js";
import { Sheets } from "./editor/sheets.js";
import { handlersOf } from "./handlers.js";
import { Projects } from "./projects.js";
import { announceWork } from "./views/announcements.js";
import { showStatus } from "./views/status-bar.js";
import { showTree } from "./views/tree.js";
import { showFailure } from "./wording.js";

let shutDown: (() => Promise<unknown>) | undefined;

export function activate({ subscriptions }: ExtensionContext): void {
  const { backend, stop } = startBackend();
  const projects = new Projects(backend);
  const sheets = new Sheets(projects);
  subscriptions.push(
    sheets,
    provideVersions(projects, sheets),
    showMarks(sheets),
    showLenses(sheets),
    showStatus(projects, sheets),
    showTree(projects),
    announceWork(projects),
    reportSaves(projects, sheets),
    registerCommands(handlersOf(projects, sheets), projects.ready),
  );
  projects.ready.then(() => backend.updateCli()).catch(showFailure);
  shutDown = () => projects.close().finally(stop);
}

export function deactivate(): Promise<unknown> | undefined {
  return shutDown?.();
}
