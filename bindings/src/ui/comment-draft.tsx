/** Choosing lines and writing a comment on them. The form is docked, so no scroll or new turn can take it away. */
import { createContext, useMemo, useState } from "react";
import {
  type CommentPlace,
  type Cursor,
  commentActions,
  errorNotice,
  fetchRows,
  linesBetween,
  type ReviewStore,
  takesComments,
  versionOn,
} from "../view.js";
import { CommentForm } from "./comment.js";
import { useUi } from "./context.js";
import { PathLabel } from "./controls.js";

/** One line of one version of a file, counted from 1. */
type Line = Omit<CommentPlace, "lines"> & { number: number };

export interface Draft {
  place?: CommentPlace;
  /** With `extend`, the lines from the one first chosen to this one. */
  choose(line: Line, extend: boolean): void;
  close(): void;
}

/** Missing where diffs take no comments. */
export const DraftContext = createContext<Draft | undefined>(undefined);

export function useDraft(): Draft | undefined {
  const { store } = useUi();
  const [range, setRange] = useState<{ from: Line; to: number }>();
  return useMemo(() => {
    if (!takesComments(store)) return undefined;
    return {
      place: range && { ...range.from, lines: linesBetween(range.from.number, range.to) },
      choose: (line, extend) =>
        setRange((last) => {
          const continues = extend && last?.from.path === line.path && last.from.version === line.version;
          if (continues) return last.to === line.number ? last : { from: last.from, to: line.number };
          return { from: line, to: line.number };
        }),
      close: () => setRange(undefined),
    };
  }, [store, range]);
}

/** As far as a hunk's first new line is looked for. */
const ROWS_SEARCHED = 200;

/** Starts a comment on the hunk's first new line or, if it only removes lines, on the first of those. */
export async function draftAt(store: ReviewStore, draft: Draft, { section: { file, source }, hunk }: Cursor) {
  try {
    const { hunkRows } = await fetchRows(store, source, 0, 0);
    const [start = 0, next = Infinity] = hunkRows.slice(hunk);
    const { rows } = await fetchRows(store, source, start, Math.min(ROWS_SEARCHED, next - start));
    const changed = rows.flatMap((row) => (row.kind === "changed" ? row : []));
    const side = changed.some(({ after }) => after) ? "after" : "before";
    const number = changed.find((row) => row[side])?.[side]?.number;
    const version = file.change && versionOn(file.change, side);
    if (number && version) draft.choose({ path: file.path, version, number }, false);
  } catch (cause) {
    store.notify(errorNotice(cause));
  }
}

export function DraftForm({ draft: { place, choose, close } }: { draft: Draft }) {
  const { store, t } = useUi();
  if (!place) return null;
  const { start, count } = place.lines;
  function setLines(first: number, last: number): void {
    if (!place || !(first >= 1 && last >= 1)) return;
    choose({ ...place, number: first }, false);
    choose({ ...place, number: last }, true);
  }
  return (
    <section className="draft" aria-label={t.comments.add}>
      <CommentForm onSave={(text) => commentActions(store).add(place, text)} onClose={close}>
        <span className="draft-place">
          <PathLabel path={place.path} />
          <LineField
            label={t.comments.firstLine}
            value={start + 1}
            onChange={(first) => setLines(first, Math.max(first, start + count))}
          />
          –
          <LineField
            label={t.comments.lastLine}
            value={start + count}
            onChange={(last) => setLines(Math.min(last, start + 1), last)}
          />
        </span>
      </CommentForm>
    </section>
  );
}

/** A number counts once it is typed whole: on the way to 120 lie 1 and 12. */
function LineField({
  label,
  value,
  onChange,
}: {
  label: string;
  value: number;
  onChange(line: number): void;
}) {
  const [typed, setTyped] = useState<string>();
  function apply(): void {
    if (typed) onChange(Math.trunc(Number(typed)));
    setTyped(undefined);
  }
  return (
    <input
      className="field"
      type="number"
      min={1}
      aria-label={label}
      value={typed ?? value}
      onChange={(event) => setTyped(event.target.value)}
      onKeyDown={(event) => {
        if (event.key !== "Enter") return;
        event.stopPropagation();
        apply();
      }}
      onBlur={apply}
    />
  );
}
