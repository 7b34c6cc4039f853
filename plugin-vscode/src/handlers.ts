/** What each command of the manifest does. */
import { commands, type Memento, Uri, window } from "vscode";
import { actAtCursor } from "./actions/at-cursor.js";
import { draftCommitMessage } from "./actions/commit.js";
import { type Decision, keep, redo, restore, undo, unkeep } from "./actions/decide.js";
import { completeMerge } from "./actions/merge-editor.js";
import { goToChange } from "./actions/navigate.js";
import { connectAgent, disconnectAgent } from "./actions/set-up.js";
import type { Handlers } from "./commands.js";
import { commentHandlers } from "./comments/commands.js";
import type { HunkTracker } from "./editor/document-hunks.js";
import { fileBehind } from "./editor/versions.js";
import type { ProjectFile } from "./project.js";
import type { Projects } from "./projects.js";
import { t } from "./strings/index.js";
import { showWriter } from "./views/blame.js";
import { showChanges } from "./views/changes-pick.js";
import { chooseProject } from "./views/choose-project.js";
import { showPendingDiff } from "./views/diffs.js";
import { chooseCheckpoint, showFileHistory } from "./views/history.js";
import { showPending, showTurn } from "./views/multi-diff.js";
import type { Node } from "./views/tree-nodes.js";
import { tell } from "./wording.js";

export function handlersOf(projects: Projects, tracker: HunkTracker, state: Memento): Handlers {
  /** Menus pass the file's address or its row, and the palette nothing. */
  const onFile = (act: (file: ProjectFile) => unknown) => async (from?: Uri | Node) => {
    if (from && "project" in from && from.path) return act({ project: from.project, path: from.path });
    const uri = from instanceof Uri ? from : window.activeTextEditor?.document.uri;
    const file = uri && (await fileBehind(projects, uri));
    return file ? act(file) : tell(t.editor.noFile);
  };
  /** A row that was replaced under the click arrives as nothing. */
  const onRow = (act: (node: Node) => unknown) => (node?: Node) => (node ? act(node) : tell(t.notice.stale));
  const decideFile = (decide: Decision) =>
    onFile(({ project, path }) =>
      project.pending.has(path) ? decide(project, project.pendingTarget(path)) : tell(t.editor.nothingInFile),
    );
  const decideAll = (decide: Decision) => async () => {
    const waiting = projects.all.filter(({ pending }) => pending.size > 0);
    if (waiting.length === 0) tell(t.nothingPending);
    for (const project of waiting) if ((await decide(project, project.pendingTarget())) === false) return;
  };

  return {
    showChanges: () => showChanges(projects),
    showAllDiffs: () => projects.catchUp().then(() => showPending(projects.pendingFiles())),
    diffFile: onFile(showPendingDiff),
    keepHunk: () => actAtCursor(tracker, "hunk", keep),
    undoHunk: () => actAtCursor(tracker, "hunk", undo),
    keepEdit: () => actAtCursor(tracker, "edit", keep),
    undoEdit: () => actAtCursor(tracker, "edit", undo),
    keepFile: decideFile(keep),
    undoFile: decideFile(undo),
    keepAll: decideAll(keep),
    undoAll: decideAll(undo),
    nextChange: () => goToChange(projects, tracker, 1),
    previousChange: () => goToChange(projects, tracker, -1),
    restoreCheckpoint: () => chooseCheckpoint(projects),
    async redo() {
      const able = projects.all.filter(({ canRedo }) => canRedo);
      const project = await chooseProject(able, t.nothing.redo);
      if (project) await redo(project);
    },
    completeUndo: completeMerge,
    ...commentHandlers(projects),
    fileHistory: onFile(showFileHistory),
    whoWroteLine: () => showWriter(projects),
    draftCommitMessage: (source?: { rootUri?: Uri }) => draftCommitMessage(projects, state, source),
    connectClaudeCode: () => connectAgent(projects.backend, "claude-code"),
    connectCodex: () => connectAgent(projects.backend, "codex"),
    connect: () => connectAgent(projects.backend),
    disconnect: () => disconnectAgent(projects.backend),

    "row.keep": onRow(({ project, target }) => target && keep(project, target)),
    "row.unkeep": onRow(({ project, target }) => target && unkeep(project, target)),
    "row.undo": onRow(({ project, target, path }) => target && undo(project, target, path)),
    "row.redo": onRow((node) => redo(node.project, node.redo)),
    "row.restore": onRow(({ project, turn }) => turn && restore(project, turn)),
    "row.showTurn": onRow(({ project, turn }) => turn && showTurn(project, turn)),
    "row.openFile": onFile(({ project, path }) =>
      commands.executeCommand("vscode.open", project.uriOf(path)),
    ),
  };
}
