/** What views announce after an action. */
import type { UnkeepRequest } from "../protocol.js";
import { type FailureKind, failureOf } from "./failure.js";
import type { Intent } from "./preview.js";
import type { ReviewStore } from "./store.js";
import type { Strings } from "./strings/index.js";

type Action = Intent["action"];

/** `undo` and `target` name what was done, so that exactly that can be taken back. */
export type Notice =
  | {
      kind: "done";
      action: Action;
      files: number;
      skipped: number;
      marked: number;
      beyondUndo: number;
      undo?: number;
    }
  | { kind: "committed"; commit: string }
  | { kind: "kept"; target: UnkeepRequest }
  | { kind: "nothing"; action: Action | "keep" | "unkeep" }
  | { kind: keyof Strings["notice"] }
  | { kind: "error"; message: string; errorKind?: FailureKind };

export function errorNotice(cause: unknown): Notice {
  const { error, errorKind } = failureOf(cause);
  return { kind: "error", message: error, errorKind };
}

export function noticeText(notice: Notice, t: Strings): string {
  if (notice.kind === "done") {
    const { action, files, marked, skipped, beyondUndo } = notice;
    return (
      (marked ? t.marked(marked) : t.done[action](files)) + t.skipped(skipped) + t.notBroughtBack(beyondUndo)
    );
  }
  if (notice.kind === "committed") return t.commit.done(notice.commit.slice(0, 7));
  if (notice.kind === "nothing") return t.nothing[notice.action];
  if (notice.kind === "kept") return t.kept;
  return notice.kind === "error" ? t.failed(notice.message, notice.errorKind) : t.notice[notice.kind];
}

/** The button that takes back what this notice announced, whatever has been done since. */
export function noticeAction(store: ReviewStore, notice: Notice | undefined, t: Strings) {
  if (notice?.kind === "kept") return { label: t.unkeep, run: () => store.unkeep(notice.target) };
  const undo = notice?.kind === "done" && notice.action !== "redo" ? notice.undo : undefined;
  return undo ? { label: t.redo, run: () => store.redo({ undo }) } : undefined;
}
