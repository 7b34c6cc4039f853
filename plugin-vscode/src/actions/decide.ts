/** Keep, undo, restore and redo, one at a time, each with its questions and its report. */
import type { RedoRequest, Target } from "turnback/protocol";
import { type Confirmation, type Intent, noticeText, obstacleText, send } from "turnback/view";
import { window } from "vscode";
import type { Project } from "../project.js";
import { t } from "../strings/index.js";
import { mention, showFailure, tell, withoutLinks } from "../wording.js";
import { askUntilDone } from "./confirm.js";
import { mergeMarked } from "./merge-editor.js";
import { secureTyping } from "./unsaved.js";

/** Each gives false if the user cancelled it. */
export type Decision = (project: Project, target: Target, path?: string) => Promise<unknown>;

let queue: Promise<unknown> = Promise.resolve();

function inOrder(work: () => Promise<unknown>): Promise<unknown> {
  queue = queue.then(work).catch(showFailure);
  return queue;
}

/** `onScreen` if the result is plain to see, so that a notification would only be in the way. */
function report(project: Project, onScreen: boolean): void {
  const notice = project.store.notice.get();
  project.store.notify(undefined);
  if (!notice || (notice.kind === "done" && notice.marked)) return;
  const text = project.named(noticeText(notice, t));
  if (notice.kind === "error") void window.showErrorMessage(withoutLinks(text));
  else if (onScreen && ["kept", "unkept", "done"].includes(notice.kind)) mention(text);
  else if (notice.kind === "done" && notice.action !== "redo" && notice.undo)
    void offerRedo(project, text, notice.undo);
  else tell(text);
}

async function offerRedo(project: Project, text: string, undo: number): Promise<void> {
  if (await window.showInformationMessage(withoutLinks(text), t.redo)) await redo(project, { undo });
}

function takeBack(project: Project, intent: Intent): Promise<unknown> {
  return inOrder(async () => {
    if (!(await secureTyping(project, intent))) return false;
    await project.store.flow.begin(intent);
    const confirmed = await askUntilDone(project);
    const isWritten = project.store.notice.get()?.kind === "done";
    report(project, intent.action === "undo" && intent.target.hunk !== undefined);
    await project.store.queries.refresh();
    if (confirmed && isWritten) await mergeMarked(project, confirmed, () => markResolved(project, confirmed));
    return confirmed;
  });
}

function markResolved(project: Project, merged: Confirmation): Promise<unknown> {
  return inOrder(async () => {
    const { intent, choices } = merged;
    const request = {
      ...merged,
      // The markers changed the view.
      intent: "target" in intent ? { ...intent, target: { ...intent.target, view: undefined } } : intent,
      choices: { ...choices, merge: false, resolved: true },
    };
    const { verdict, obstacles } = await send(project.service, request, {});
    const left = obstacles
      .filter(({ blocking }) => blocking)
      .map((it) => `${it.path}: ${obstacleText(it, t)}`);
    tell(project.named(verdict === "refused" ? left.join(" ") : t.editor.undoComplete));
    await project.store.queries.refresh();
  });
}

export const keep: Decision = (project, target) =>
  inOrder(() => project.store.keep(target).then(() => report(project, true)));

export const unkeep: Decision = (project, target) =>
  inOrder(() => project.store.unkeep(target).then(() => report(project, true)));

export const undo: Decision = (project, target, path = target.path ?? undefined) =>
  takeBack(project, { action: "undo", target, path });

export const restore = (project: Project, turn: number) =>
  takeBack(project, { action: "restore", target: { scope: { kind: "since", turn } } });

export const redo = (project: Project, request: RedoRequest = {}) =>
  takeBack(project, { action: "redo", request });
