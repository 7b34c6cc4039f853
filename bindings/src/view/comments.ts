/** Comments to the agent: where a diff shows them, and what a view can do with them. */
import { useMemo } from "react";
import type { Change, Comment, Span } from "../protocol.js";
import type { Badge } from "./describe.js";
import { useLatest, useQuery } from "./hooks.js";
import { errorNotice } from "./notice.js";
import type { Loaded } from "./queries.js";
import type { ReviewStore } from "./store.js";
import type { Strings } from "./strings/index.js";

export type Side = "before" | "after";

/** Lines of one version of a file, so that they stay the same lines while the agent edits it. */
export interface CommentPlace {
  path: string;
  version: string;
  lines: Span;
}

export const takesComments = (store: ReviewStore): boolean => !store.readOnly && store.offers("comments");

export function versionOn(change: Change, side: Side): string | undefined {
  const state = change[side];
  return state.kind === "file" && change.content === "text" ? state.hash : undefined;
}

/** From one line to another, both counted from 1, in either order. */
export const linesBetween = (one: number, other: number): Span => ({
  start: Math.min(one, other) - 1,
  count: Math.abs(one - other) + 1,
});

function useCommentsWhere(store: ReviewStore, request: { path?: string; version?: string } | false) {
  const key = request && takesComments(store) ? ["comments", request] : undefined;
  return useQuery(store, "live", key, () => store.service.comments(request || {}));
}

/** Oldest first. */
export function useComments(store: ReviewStore): Loaded<Comment[]> {
  return useCommentsWhere(store, {});
}

/** Gives the comments that end on a row, by its line numbers. Those on removed lines are on the old side. */
export function useCommentsOn(store: ReviewStore, change: Change | undefined) {
  const path = change?.path;
  const hasAny = !!useCommentsWhere(store, !!change && {}).value?.some((it) => it.path === path);
  const requestFor = (side: Side) => {
    const version = hasAny && change && versionOn(change, side);
    return !!version && { path, version };
  };
  const inBefore = useLatest(useCommentsWhere(store, requestFor("before")).value);
  const inAfter = useLatest(useCommentsWhere(store, requestFor("after")).value);
  return useMemo(() => {
    const placed = (comments: Comment[] = []) => comments.filter(({ lines }) => hasAny && lines.count > 0);
    const after = placed(inAfter);
    const before = placed(inBefore).filter(({ id }) => !after.some((it) => it.id === id));
    const endingAt = (comments: Comment[], line?: number) =>
      comments.filter(({ lines }) => lines.start + lines.count === line);
    return (beforeLine?: number, afterLine?: number) => [
      ...endingAt(before, beforeLine),
      ...endingAt(after, afterLine),
    ];
  }, [hasAny, inBefore, inAfter]);
}

export function commentBadges({ state, changedBy, told }: Comment, t: Strings): Badge[] {
  const since = state === "unchanged" ? [] : [t.comments[state](changedBy ?? undefined)];
  return [
    told
      ? { label: t.comments.told, tone: "neutral" }
      : { label: t.comments.untold, tone: "accent", detail: t.comments.untoldHint },
    ...since.map((label): Badge => ({ label, tone: "warning" })),
  ];
}

/** Each gives whether it was saved. If not, a notice says why, and the view should keep what was typed. */
export function commentActions(store: ReviewStore) {
  const { service, queries, notify } = store;
  async function saved(request: Promise<unknown>): Promise<boolean> {
    const isSaved = await request.then(
      () => true,
      (cause) => {
        notify(errorNotice(cause));
        return false;
      },
    );
    await queries.refresh();
    return isSaved;
  }
  return {
    add: ({ path, version, lines }: CommentPlace, text: string) =>
      saved(service.addComment({ path, version, lines, text })),
    edit: ({ id }: Comment, text: string) => saved(service.editComment({ id, text })),
    remove: ({ id }: Comment) => saved(service.removeComment({ id })),
  };
}
