/** Keep, undo, restore and redo, one at a time, each with its questions and its report. */
import type { RedoRequest, Target } from "turnback/protocol";
import { type Intent, noticeText } from "turnback/view";
import { window } from "vscode";
import { type DocumentHunks, targetOf } from "../editor/document-hunks.js";
import type { Project } from "../project.js";
import { t } from "../strings/index.js";
import { mention, showFailure, tell, withoutLinks } from "../wording.js";
import { askUntilDone } from "./confirm.js";
import { secureTyping } from "./unsaved.js";

let queue: Promise<unknown> = Promise.resolve();

function inOrder<Result>(work: () => Promise<Result>): Promise<Result | void> {
  const done = queue.then(work).catch(showFailure);
  queue = done;
  return done;
}

/** `onScreen` if the result is plain to see, so that a notification would only be in the way. */
function report(project: Project, onScreen: boolean): void {
  const notice = project.store.notice.get();
  project.store.notify(undefined);
  if (!notice) return;
  const text = project.named(noticeText(notice, t));
  if (notice.kind === "error") showFailure(notice.message);
  else if (notice.kind === "kept" || (notice.kind === "done" && onScreen)) mention(text);
  else if (notice.kind !== "done" || notice.action === "redo") tell(text);
  else void offerRedo(project, text);
}

async function offerRedo(project: Project, text: string): Promise<void> {
  if (await window.showInformationMessage(withoutLinks(text), t.redo)) await redo(project);
}

/** Each decision gives false if the user cancelled it. */
export type Decision = (project: Project, target: Target, path?: string) => Promise<boolean | void>;

function takeBack(project: Project, intent: Intent) {
  return inOrder(async () => {
    if (!(await secureTyping(project, intent))) return false;
    await project.store.flow.begin(intent);
    const isDone = await askUntilDone(project);
    report(project, intent.action === "undo" && intent.target.hunk !== undefined);
    await project.store.queries.refresh();
    return isDone;
  });
}

/** All that is pending, or all of it in one file. What was kept stays. */
export const pendingIn = (path?: string): Target => ({ scope: { kind: "pending" }, path, pendingOnly: true });

export function keep(project: Project, target: Target): Promise<void> {
  return inOrder(async () => {
    await project.store.keep(target);
    report(project, true);
  });
}

export const undo: Decision = (project, target, path = target.path ?? undefined) =>
  takeBack(project, { action: "undo", target, path });

export const restore = (project: Project, turn: number) =>
  takeBack(project, { action: "restore", target: { scope: { kind: "since", turn } } });

export const redo = (project: Project, request: RedoRequest = {}) =>
  takeBack(project, { action: "redo", request });

/** Hunks that the user took out by hand or by Revert Block, and saved, count as undone. This writes no file. */
export function markReverted(hunksOf: () => Promise<DocumentHunks | undefined>): Promise<void> {
  return inOrder(async () => {
    const { project, reverted = [] } = (await hunksOf()) ?? {};
    for (const hunk of reverted) {
      // Each one outdates the view of the next, and the dry run vouches for them.
      const target = { ...targetOf(hunk), view: undefined, uncertain: true };
      const plan = await project?.service.undo({ ...target, dryRun: true });
      if (plan?.verdict !== "done" || plan.files.length > 0) continue;
      await project?.service.undo({ ...target, expect: plan.digest });
    }
  });
}
