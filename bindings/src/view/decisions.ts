/** Which decisions a view offers, and what each asks of the store. */
import type { Change, Content, Status, Target, TurnSummary } from "../protocol.js";
import type { ReviewStore } from "./store.js";

interface Decidable {
  status?: Status | null;
  content?: Content;
  /** It is mixed, but no part is pending. */
  finished?: boolean;
  imported?: boolean;
}

export function controlsOf({ status: own, content, finished, imported }: Decidable) {
  const status = imported ? undefined : own;
  const restorable = content !== "fragment" && content !== "uncaptured" && content !== "damaged";
  const isMixed = status === "mixed";
  return {
    keep: status === "pending" || (isMixed && !finished),
    unkeep: status === "kept" || (isMixed && !!finished),
    undo: !!status && status !== "undone" && restorable,
    redo: status === "undone",
  };
}

export function changeControls(change: Change) {
  const has = (status: Status) =>
    !change.imported &&
    (change.status === status ||
      (change.status === "mixed" && change.hunks.some((hunk) => hunk.status === status)));
  return { ...controlsOf(change), keep: has("pending"), redo: has("undone") && change.turns.length > 0 };
}

/** The change is named as it is on screen, so that the service refuses if it has moved on. */
export function decide(store: ReviewStore, { id, view, path, turns }: Change, hunk?: number) {
  const target: Target = { scope: { kind: "change", id }, view, hunk };
  return {
    keep: () => store.keep(target),
    unkeep: () => store.unkeep(target),
    undo: () => store.undo(target, path),
    redo: () => store.redo({ turn: turns[turns.length - 1], path }),
  };
}

/** For a whole turn, or one file of it. */
export function decideTurn(store: ReviewStore, { turn }: TurnSummary, path?: string) {
  const target: Target = { scope: { kind: "turn", turn }, path };
  return {
    keep: () => store.keep(target),
    unkeep: () => store.unkeep(target),
    undo: () => store.undo(target),
    redo: () => store.redo({ turn, path }),
  };
}
