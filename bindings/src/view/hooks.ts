import { useMemo, useRef } from "react";
import type { ChangeSet, FileVersion, LogRequest, Scope, TurnSummary, WorkspaceStatus } from "../protocol.js";
import { type Cell, createCell, useCell } from "./cell.js";
import type { Loaded } from "./queries.js";
import type { ReviewStore } from "./store.js";
import { STRINGS, type Strings } from "./strings/index.js";

/** A turn by Turnback's number, or by the host's own names for it. */
export type TurnRef = { turn: number } | { session: string; key: string };

const NOT_ASKED = createCell<Loaded<never>>({});

/** Watches the answer to `load`. `key` must say all that `load` depends on; with none, nothing is asked. */
export function useQuery<T>(
  store: ReviewStore,
  kind: "live" | "fixed",
  key: unknown[] | undefined,
  load: () => Promise<T>,
): Loaded<T> {
  const name = key && JSON.stringify(key);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the key stands for `load`
  const cell = useMemo(() => (name ? store.queries[kind](name, load) : NOT_ASKED), [store, kind, name]);
  return useCell<Loaded<T>>(cell);
}

/** The value, or the last one there was, so that a view does not blank while its next page loads. */
export function useLatest<T>(value: T | undefined): T | undefined {
  const latest = useRef(value);
  if (value !== undefined) latest.current = value;
  return latest.current;
}

export function useStrings(store: ReviewStore): Strings {
  return STRINGS[useCell(store.settings).locale];
}

export function useStatus(store: ReviewStore): Loaded<WorkspaceStatus> {
  return useCell(store.queries.status);
}

/** Oldest first. */
export function useTurns(store: ReviewStore, request: LogRequest | undefined): Loaded<TurnSummary[]> {
  return useQuery(store, "live", request && ["log", request], () => store.service.log(request ?? {}));
}

export function useTurn(store: ReviewStore, ref: TurnRef | undefined): TurnSummary | undefined {
  const request = ref && ("turn" in ref ? { turn: ref.turn } : { session: ref.session, key: ref.key });
  return useTurns(store, request).value?.slice(-1)[0];
}

/** Subscribe to this to have the changes fetched before any view asks. */
export function changesIn({ queries, service }: ReviewStore, scope: Scope): Cell<Loaded<ChangeSet>> {
  return queries.live(JSON.stringify(["changes", scope]), () => service.changes({ scope }));
}

export function useChanges(store: ReviewStore, scope: Scope): Loaded<ChangeSet> {
  return useCell(changesIn(store, scope));
}

/** Newest first. */
export function useHistory(store: ReviewStore, path: string, limit: number): Loaded<FileVersion[]> {
  return useQuery(store, "live", ["history", path, limit], () => store.service.history({ path, limit }));
}
