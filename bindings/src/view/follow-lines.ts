/** Finding the same lines again once a file has been edited further. */
import type { HunkView, Row, Span } from "../protocol.js";
import type { Section } from "./diff-list.js";
import { fetchRows } from "./rows.js";
import type { ReviewStore } from "./store.js";

const end = ({ start, count }: Span) => start + count;

/** Unchanged lines of one side of a change, as lines of the other. */
export function linesAcross(lines: Span, from: "before" | "after", hunks: HunkView[] = []): Span {
  const to = from === "before" ? "after" : "before";
  function across(line: number): number {
    const next = hunks.find((hunk) => end(hunk[from]) > line);
    if (next) return Math.min(next[to].start + line - next[from].start, end(next[to]));
    const last = hunks[hunks.length - 1];
    return last ? line + end(last[to]) - end(last[from]) : line;
  }
  const start = across(lines.start);
  return { start, count: Math.max(0, across(end(lines)) - start) };
}

/** Rows that are compared, since one alone may be a blank line or a brace. */
const SAMPLE_ROWS = 4;
const MIN_DISTANCE = 200;
const MAX_DISTANCE = 2000;

/** Line numbers of the new text are left out: they are what moves. */
const textOf = (row: Row | undefined) =>
  row?.kind === "same" || row?.kind === "changed"
    ? JSON.stringify([row.before?.number, row.before?.text, row.after?.text])
    : row?.kind;

/** The row of `now` that shows what this row of `earlier` did. Nothing if that is gone. */
export async function followRow(store: ReviewStore, earlier: Section, row: number, now: Section) {
  const size = ({ file, source }: Section) => file.change?.rows[source.layout] ?? 0;
  const distance = Math.min(MAX_DISTANCE, MIN_DISTANCE + Math.abs(size(now) - size(earlier)));
  const [sample, around] = await Promise.all([
    fetchRows(store, earlier.source, row, SAMPLE_ROWS),
    fetchRows(store, now.source, Math.max(0, row - distance), 2 * distance + SAMPLE_ROWS),
  ]);
  const [wanted, texts] = [sample.rows.map(textOf), around.rows.map(textOf)];
  const matches = texts.flatMap((text, at) => {
    if (text !== wanted[0]) return [];
    return { row: around.start + at, alike: wanted.filter((it, offset) => it === texts[at + offset]).length };
  });
  matches.sort((a, b) => b.alike - a.alike || Math.abs(a.row - row) - Math.abs(b.row - row));
  return matches[0]?.row;
}
