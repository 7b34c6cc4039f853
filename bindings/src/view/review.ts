/** The state of a changes panel. */
import { useCallback, useMemo, useState } from "react";
import type { Change, ChangeSet, Scope } from "../protocol.js";
import { isSetAside } from "./describe.js";
import { type DiffFile, fileOfChange } from "./diff-list.js";
import type { Failure } from "./failure.js";
import { filterFiles } from "./file-tree.js";
import { useChanges, useLatest, useQuery, useTurn } from "./hooks.js";
import { inTreeOrder } from "./paths.js";
import type { ReviewStore } from "./store.js";
import { type Totals, totalsOf } from "./totals.js";

export interface Review extends Partial<Failure> {
  set?: ChangeSet;
  /** Those that pass the filter, in the order of the tree, and then those set aside. */
  files: DiffFile[];
  filter: string;
  setFilter(filter: string): void;
  /** Of all the files, whatever the filter. */
  totals: Totals;
  /** Shows at once, ahead of the service's answer. */
  markReviewed(change: Change, reviewed: boolean): void;
}

/** Ignored files are listed only when asked for, so `path` adds one. */
export function useReview(store: ReviewStore, scope: Scope, path?: string): Review {
  const { value: listed, ...failure } = useChanges(store, scope);
  const isUnlisted = !!path && !!listed && !listed.changes.some((change) => change.path === path);
  const named = useQuery(store, "live", isUnlisted ? ["changes", scope, path] : undefined, () =>
    store.service.changes({ scope, path }),
  ).value;
  const set = useMemo(
    () =>
      listed && named
        ? { ...listed, changes: [...listed.changes, ...named.changes.filter((it) => it.aside)] }
        : listed,
    [listed, named],
  );
  const [filter, setFilter] = useState("");
  const [marks, setMarks] = useState<{ id: string; reviewed: boolean }[]>([]);

  const sorted = useMemo(() => {
    const changes = inTreeOrder(set?.changes ?? []);
    return [...changes.filter((it) => !isSetAside(it)), ...(set?.partial ? [] : changes.filter(isSetAside))];
  }, [set]);
  const all = useMemo(() => {
    const marked = new Map(marks.map(({ id, reviewed }) => [id, reviewed]));
    return sorted.map((change) =>
      fileOfChange({ ...change, reviewed: marked.get(change.id) ?? change.reviewed }),
    );
  }, [sorted, marks]);
  const files = useMemo(() => filterFiles(all, filter), [all, filter]);

  const markReviewed = useCallback(
    ({ id }: Change, reviewed: boolean) => {
      const mark = { id, reviewed };
      setMarks((others) => [...others, mark]);
      // Where nothing can be saved, marks last as long as the view.
      if (store.readOnly) return;
      void store.markReviewed(id, reviewed).then(() => setMarks((now) => now.filter((it) => it !== mark)));
    },
    [store],
  );

  const totals = useMemo(
    () => totalsOf({ changes: all.flatMap((it) => it.change ?? []) }, scope),
    [all, scope],
  );
  return { set, ...failure, files, filter, setFilter, totals, markReviewed };
}

/** The first file after this one that is not yet reviewed, going round. */
export function nextUnreviewed(files: DiffFile[], id: string): DiffFile | undefined {
  const at = files.findIndex((file) => file.id === id);
  return [...files.slice(at + 1), ...files.slice(0, at)].find(({ change }) => !change?.reviewed);
}

/** The scopes to offer beside this one: its turn, its session, and all that is pending. */
export function useRelatedScopes(store: ReviewStore, scope: Scope, session?: string): Scope[] {
  const number = useLatest("turn" in scope ? scope.turn : undefined);
  const turn = useTurn(store, number === undefined ? undefined : { turn: number });
  const own = ("session" in scope && scope.session) || turn?.session || session;
  const related: (Scope | false)[] = [
    !!turn && { kind: "turn", turn: turn.turn },
    !!own && { kind: "session", session: own },
    { kind: "pending", session },
  ];
  const scopes = related.filter((it): it is Scope => !!it).map((it) => (it.kind === scope.kind ? scope : it));
  return scopes.includes(scope) ? scopes : [scope, ...scopes];
}
