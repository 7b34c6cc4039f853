import type { Change, ChangeSet, Counts, Scope, Status } from "../protocol.js";

export interface Totals extends Counts {
  /** The files that are listed, without ignored ones and those that only others changed. */
  files: number;
  /** Those among them that are wholly undone, and wholly reviewed. */
  undone: number;
  reviewed: number;
}

/** Only lines that are still in the files are counted and, of all that is pending, only those still pending. */
export function totalsOf({ changes }: Pick<ChangeSet, "changes">, scope: Scope): Totals {
  const own = changes.filter(({ author, aside }) => author !== "outside" && !aside);
  const isCounted = ({ status }: { status: Status }) =>
    scope.kind === "pending" ? status === "pending" : status !== "undone";
  const parts = own.flatMap((change): { status: Status; added: number; removed: number }[] =>
    change.status === "mixed" ? change.hunks : [change],
  );
  const sum = (side: "added" | "removed") =>
    parts.filter(isCounted).reduce((total, part) => total + part[side], 0);
  const filesWith = (test: (change: Change) => boolean) =>
    new Set(own.filter(test).map((it) => it.path)).size;
  const files = filesWith(() => true);
  return {
    files,
    undone: files - filesWith(({ status }) => status !== "undone"),
    reviewed: files - filesWith(({ reviewed }) => !reviewed),
    added: sum("added"),
    removed: sum("removed"),
    approximate: own.some(({ approximate }) => approximate),
  };
}
