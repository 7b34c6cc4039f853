/** The count of pending files, Keep and Undo for the hunk at the cursor, and the keys that `when` clauses use. */
import { totalsOf } from "turnback/view";
import { commands, Disposable, StatusBarAlignment, type StatusBarItem, window } from "vscode";
import type { HunkTracker } from "../editor/document-hunks.js";
import { hunkAtCursor } from "../editor/lines.js";
import type { Projects } from "../projects.js";
import { setting } from "../settings.js";
import { t } from "../strings/index.js";
import { countsText, stacked } from "../wording.js";

function createItem(command: string, icon: string, name: string, priority: number): StatusBarItem {
  const item = window.createStatusBarItem(command, StatusBarAlignment.Left, priority);
  item.command = `turnback.${command}`;
  item.name = item.tooltip = `Turnback: ${name}`;
  item.text = `$(${icon}) ${name}`;
  return item;
}

const showIf = (item: StatusBarItem, isShown: boolean): void => (isShown ? item.show() : item.hide());

export function showStatus(projects: Projects, tracker: HunkTracker): Disposable {
  const count = createItem("showChanges", "diff-multiple", t.editor.pending, -10);
  const keep = createItem("keepHunk", "check", t.keep, -11);
  const undo = createItem("undoHunk", "discard", t.undo, -12);
  const comments = createItem("copyComments", "comment", t.editor.forAgent, -13);

  const context = new Map<string, boolean>();
  function setContext(key: string, value: boolean): void {
    if (context.get(key) !== value) void commands.executeCommand("setContext", `turnback.${key}`, value);
    context.set(key, value);
  }

  function showCount(): void {
    const files = projects.pendingFiles();
    const changes = files.flatMap(({ changes }) => changes);
    const counts = countsText(totalsOf({ changes }, { kind: "pending" }));
    count.text = `$(diff-multiple) ${t.editor.toReview(t.files(files.length))} ${counts}`;
    showIf(count, files.length > 0);
    setContext("hasPending", files.length > 0);
    const untold = projects.all.flatMap(({ comments }) => comments.filter(({ told }) => !told)).length;
    comments.text = `$(comment) ${untold}`;
    comments.tooltip = stacked(t.comments.copy(untold), t.comments.untoldHint);
    showIf(comments, untold > 0);
    setContext("hasUnsentComments", untold > 0);
    setContext("hasHistory", projects.all.length > 0);
    setContext(
      "canRedo",
      projects.all.some(({ canRedo }) => canRedo),
    );
  }

  async function showCursor(): Promise<void> {
    const editor = window.activeTextEditor;
    const placed = editor && (await tracker.of(editor.document));
    if (editor !== window.activeTextEditor) return;
    const isOnHunk = !!placed && hunkAtCursor(placed.hunks, editor) !== undefined;
    for (const item of [keep, undo]) showIf(item, isOnHunk && setting("labels") !== "inline");
    setContext("fileIsPending", !!placed);
    setContext("onHunk", isOnHunk);
  }

  return Disposable.from(
    count,
    keep,
    undo,
    comments,
    projects.onDidChange(showCount),
    tracker.onDidChange(showCursor),
    window.onDidChangeActiveTextEditor(showCursor),
    window.onDidChangeTextEditorSelection(showCursor),
  );
}
