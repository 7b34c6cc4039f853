/** Windows of a diff's rows, fetched by page and made ready to draw. */
import { useMemo } from "react";
import type { Layout, Line, Pair, Row, RowWindow, Span } from "../protocol.js";
import { useCell } from "./cell.js";
import { colour, needsLeadIn } from "./colouring.js";
import type { Side } from "./comments.js";
import type { Failure } from "./failure.js";
import type { Token } from "./highlight.js";
import { useLatest, useQuery } from "./hooks.js";
import type { ReviewStore } from "./store.js";

/** Rows that are mounted together. */
export const BLOCK_ROWS = 24;
/** Rows that are fetched together. */
export const PAGE_ROWS = BLOCK_ROWS * 4;
/** How much of a file's start is read to colour its rows in context. */
const HEAD_BYTES = 256 * 1024;
/** Lines that one step of a fold shows. */
export const FOLD_STEP = 20;

/** One way of laying out one diff. */
export interface RowSource {
  /** Differs whenever the rows may. */
  key: string;
  /** Differs whenever the two sides may. */
  sides: string;
  path: string;
  pair: Pair;
  layout: Layout;
  expanded: Span[];
  expandAll: boolean;
  ignoreWhitespace: boolean;
}

export type Shape = Pick<RowWindow, "total" | "hunkRows">;

export interface ViewLine {
  number: number;
  tokens: Token[];
  cut: number;
  /** Set where the line's end is part of what changed. */
  ending?: "none" | "crlf";
}

/** `row` is the position in the whole view. A fold and the hunk after it share one bar. */
export type ViewRow = { row: number } & (
  | { kind: "bar"; fold?: Span; hunk?: number }
  | {
      kind: "same" | "changed";
      before?: ViewLine;
      after?: ViewLine /** The hunk at or above it, counted from 1. */;
      inHunk?: number;
    }
);

export function fetchRows(store: ReviewStore, source: RowSource, start: number, count: number) {
  const { pair, layout, expanded, expandAll, ignoreWhitespace } = source;
  return store.service.rows({ pair, layout, expanded, expandAll, ignoreWhitespace, start, count });
}

/** The part of a fold to add to `expanded`: its first lines, its last, or all. */
export function foldPart({ start, count }: Span, part: "top" | "bottom" | "all"): Span {
  const shown = part === "all" ? count : Math.min(count, FOLD_STEP);
  return { start: part === "bottom" ? start + count - shown : start, count: shown };
}

type Rows = Pick<RowWindow, "rows" | "start" | "hunkRows">;

const linesOn = (side: Side, rows: Row[]): Line[] =>
  rows.flatMap((row) => (row.kind === "same" || row.kind === "changed" ? (row[side] ?? []) : []));

/** `heads` are the first lines of each side, which help to colour the rows. */
export function viewRows(
  path: string,
  { rows, start, hunkRows }: Rows,
  heads: Partial<Record<Side, string[]>> = {},
): ViewRow[] {
  const [before, after] = [linesOn("before", rows), linesOn("after", rows)];
  const tokens = new Map([...colour(path, before, heads.before), ...colour(path, after, heads.after)]);
  const mixedEndings = [...before, ...after].some(({ ending }) => ending === "lf");

  function viewLine(line: Line | null | undefined, changed: boolean): ViewLine | undefined {
    if (!line) return undefined;
    const telling = line.ending === "none" || (line.ending === "crlf" && mixedEndings);
    const ending = changed && telling ? (line.ending as ViewLine["ending"]) : undefined;
    return { number: line.number, tokens: tokens.get(line) ?? [], cut: line.cut, ending };
  }

  let inHunk = hunkRows.filter((row) => row < start).length;
  return rows.flatMap((it, index): ViewRow | [] => {
    const row = start + index;
    const previous = rows[index - 1];
    if (it.kind === "hunk") inHunk = it.hunk;
    if (it.kind === "fold")
      return rows[index + 1]?.kind === "hunk" ? [] : { row, kind: "bar", fold: it.lines };
    if (it.kind === "hunk")
      return {
        row,
        kind: "bar",
        hunk: it.hunk,
        fold: previous?.kind === "fold" ? previous.lines : undefined,
      };
    const changed = it.kind === "changed";
    return {
      row,
      inHunk,
      kind: it.kind,
      before: viewLine(it.before, changed),
      after: viewLine(it.after, changed),
    };
  });
}

async function headsOf({ service }: ReviewStore, pair: Pair) {
  const head = (side: Side) => service.content({ pair, side, as: "text", limit: HEAD_BYTES });
  const [before, after] = await Promise.all([head("before"), head("after")]);
  return { before: before.split(/\r?\n/), after: after.split(/\r?\n/) };
}

/** The page of rows that starts at row `page`. It is fetched once something subscribes. */
export function pageOf(store: ReviewStore, source: RowSource, page: number) {
  return store.queries.fixed(JSON.stringify(["rows", source.key, page]), async () => {
    // One row more at each end tells whether a fold meets a hunk across the page's edge.
    const window = await fetchRows(store, source, Math.max(0, page - 1), PAGE_ROWS + 2);
    const shape = { total: window.total, hunkRows: window.hunkRows };
    const doubtful =
      needsLeadIn(linesOn("before", window.rows)) || needsLeadIn(linesOn("after", window.rows));
    const { layout, sides } = source;
    return { shape, window, doubtful, layout, sides, rows: viewRows(source.path, window) };
  });
}

export interface Block extends Partial<Failure> {
  /** While new rows load, the ones shown before. */
  rows?: ViewRow[];
  layout: Layout;
  /** Set once the rows are those of the source asked for. */
  shape?: Shape;
  /** The rows are of an earlier version of the change, so their hunk numbers may mean other hunks. */
  outdated: boolean;
}

/** The `BLOCK_ROWS` rows from `start`, which is a multiple of that. */
export function useBlock(store: ReviewStore, source: RowSource, start: number): Block {
  const page = start - (start % PAGE_ROWS);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the key stands for `source`
  const cell = useMemo(() => pageOf(store, source, page), [store, source.key, page]);
  const { value, ...failure } = useCell(cell);
  // The rows are drawn first, and coloured again once the text above them is known.
  const heads = useQuery(store, "fixed", value?.doubtful ? ["heads", source.sides] : undefined, () =>
    headsOf(store, source.pair),
  ).value;
  const recoloured = useQuery(
    store,
    "fixed",
    heads && value && ["recoloured", source.key, page],
    async () => value && { ...value, rows: viewRows(source.path, value.window, heads) },
  ).value;
  const shown = useLatest(recoloured ?? value);
  const rows = useMemo(
    () => shown?.rows.filter(({ row }) => row >= start && row < start + BLOCK_ROWS),
    [shown, start],
  );
  const outdated = shown?.sides !== source.sides;
  return { rows, layout: shown?.layout ?? source.layout, shape: value?.shape, outdated, ...failure };
}
