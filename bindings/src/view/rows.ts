/** Windows of a diff's rows, fetched by page and made ready to draw. */
import { useMemo } from "react";
import type { Layout, Line, Pair, Row, RowWindow, Span } from "../protocol.js";
import { syntaxOf, type Token, tokensOf } from "./highlight.js";
import { useLatest, useQuery } from "./hooks.js";
import type { ReviewStore } from "./store.js";

/** Rows that are mounted together. */
export const BLOCK_ROWS = 24;
const PAGE_ROWS = BLOCK_ROWS * 4;
/** Lines that one step of a fold shows. */
export const FOLD_STEP = 20;

/** One way of laying out one diff. */
export interface RowSource {
  /** Differs whenever the rows may. */
  key: string;
  path: string;
  pair: Pair;
  layout: Layout;
  expanded: Span[];
  expandAll: boolean;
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
  | { kind: "same" | "changed"; before?: ViewLine; after?: ViewLine }
);

export function fetchRows(store: ReviewStore, source: RowSource, start: number, count: number) {
  const { pair, layout, expanded, expandAll } = source;
  return store.service.rows({ pair, layout, expanded, expandAll, start, count });
}

/** The part of a fold to add to `expanded`: its first lines, its last, or all. */
export function foldPart({ start, count }: Span, part: "top" | "bottom" | "all"): Span {
  const shown = part === "all" ? count : Math.min(count, FOLD_STEP);
  return { start: part === "bottom" ? start + count - shown : start, count: shown };
}

const linesOf = (row: Row): { before?: Line | null; after?: Line | null } =>
  row.kind === "same" || row.kind === "changed" ? row : {};

/** Colours each unbroken run of lines on its own, so that an open string cannot spill over a fold. */
function tokenize(path: string, lines: Line[]): Map<Line, Token[]> {
  const runs: Line[][] = [];
  lines.forEach((line, index) => {
    if (lines[index - 1]?.number !== line.number - 1) runs.push([]);
    runs[runs.length - 1]?.push(line);
  });
  const tokens = new Map<Line, Token[]>();
  for (const run of runs) {
    const syntax = syntaxOf(
      path,
      run.map(({ text }) => text),
    );
    for (const [index, line] of run.entries()) tokens.set(line, tokensOf(line, syntax[index]));
  }
  return tokens;
}

export function viewRows(path: string, { rows, start }: Pick<RowWindow, "rows" | "start">): ViewRow[] {
  const before = rows.flatMap((row) => linesOf(row).before ?? []);
  const after = rows.flatMap((row) => linesOf(row).after ?? []);
  const tokens = new Map([...tokenize(path, before), ...tokenize(path, after)]);
  const mixedEndings = [...before, ...after].some(({ ending }) => ending === "lf");

  function viewLine(line: Line | null | undefined, changed: boolean): ViewLine | undefined {
    if (!line) return undefined;
    const telling = line.ending === "none" || (line.ending === "crlf" && mixedEndings);
    const ending = changed && telling ? (line.ending as ViewLine["ending"]) : undefined;
    return { number: line.number, tokens: tokens.get(line) ?? [], cut: line.cut, ending };
  }

  return rows.flatMap((it, index): ViewRow | [] => {
    const row = start + index;
    const previous = rows[index - 1];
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
    return { row, kind: it.kind, before: viewLine(it.before, changed), after: viewLine(it.after, changed) };
  });
}

export interface Block {
  /** While new rows load, the ones shown before. */
  rows?: ViewRow[];
  layout: Layout;
  /** Set once the rows are those of the source asked for. */
  shape?: Shape;
  error?: string;
}

/** The `BLOCK_ROWS` rows from `start`, which is a multiple of that. */
export function useBlock(store: ReviewStore, source: RowSource, start: number): Block {
  const page = start - (start % PAGE_ROWS);
  const { value, error } = useQuery(store, "fixed", ["rows", source.key, page], async () => {
    // One row more at each end tells whether a fold meets a hunk across the page's edge.
    const window = await fetchRows(store, source, Math.max(0, page - 1), PAGE_ROWS + 2);
    const shape = { total: window.total, hunkRows: window.hunkRows };
    return { shape, layout: source.layout, rows: viewRows(source.path, window) };
  });
  const shown = useLatest(value);
  const rows = useMemo(
    () => shown?.rows.filter(({ row }) => row >= start && row < start + BLOCK_ROWS),
    [shown, start],
  );
  return { rows, layout: shown?.layout ?? source.layout, shape: value?.shape, error };
}
