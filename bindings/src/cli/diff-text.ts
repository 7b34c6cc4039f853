/** A diff for people to read in a terminal: decoded, coloured, with the changed words marked. */
import type { Change, Line, ReviewService, Row } from "../protocol.js";
import { hasRows, hunkRange, notesOf } from "../view/describe.js";
import { en } from "../view/strings/en.js";
import { paint, plain, print } from "./terminal.js";
import { fileText } from "./turn-text.js";

const WINDOW = 2000;

function lineText({ text, words, cut, ending }: Line): string {
  let result = "";
  let done = 0;
  for (const { start, count } of words) {
    result += plain(text.slice(done, start)) + paint("inverse", plain(text.slice(start, start + count)));
    done = start + count;
  }
  const remark = cut ? ` … ${cut} more bytes` : ending === "none" ? " (no final newline)" : "";
  return result + plain(text.slice(done)) + paint("dim", remark);
}

function rowText(row: Row, change: Change, hunksBefore: number): string[] {
  if (row.kind === "fold") return [];
  if (row.kind === "same") return [` ${lineText(row.after)}`];
  if (row.kind === "changed") {
    return [
      row.before && paint("red", `-${lineText(row.before)}`),
      row.after && paint("green", `+${lineText(row.after)}`),
    ].filter((line) => line !== undefined);
  }
  const hunk = change.hunks[row.hunk - 1];
  const status = hunk && hunk.status !== "pending" ? `, ${hunk.status}` : "";
  return hunk
    ? [`${paint("cyan", hunkRange(hunk))} ${paint("dim", `hunk ${hunksBefore + row.hunk}${status}`)}`]
    : [];
}

export async function printChanges(review: ReviewService, changes: Change[]): Promise<void> {
  // Hunks are numbered through all of a file's changes, as `undo --hunk` counts them.
  const hunksSoFar = new Map<string, number>();
  for (const change of changes) {
    print(
      "",
      paint("bold", fileText({ ...change, doubt: undefined })),
      ...notesOf(change, en).map((note) => paint("dim", note)),
    );
    const hunksBefore = hunksSoFar.get(change.path) ?? 0;
    hunksSoFar.set(change.path, hunksBefore + change.hunks.length);
    for (let start = 0; hasRows(change) && start < change.rows.unified; start += WINDOW) {
      const { rows } = await review.rows({ pair: { change: change.id }, start, count: WINDOW });
      print(...rows.flatMap((row) => rowText(row, change, hunksBefore)));
    }
  }
}
