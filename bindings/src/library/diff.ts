import { Form, type Span } from "../../generated/diff.js";
import { type Content, checkContent, checkString, maxBytes, writeUtf8 } from "./content.js";
import { wasm } from "./module.js";

/** A part of `before` and the part of `after` that took its place. */
export interface Hunk {
  before: Span;
  after: Span;
}

export interface Diff {
  added: number;
  removed: number;
  hunks: Hunk[];
  /** False if the search hit its bound. The hunks are still right, but shorter ones may exist. */
  exact: boolean;
}

const MAX_WORD_DIFF_LENGTH = 16 * 2 ** 20;
const BEYOND_LATIN1 = /[\u0100-\uffff]/;

let copyString: CopyString | undefined;
type CopyString = (text: string, room: Uint8Array, encoding: "latin1" | "utf16le") => number;

/** For a runtime that can copy a string's own units, which is far quicker than encoding it. */
export function setCopyString(copy: CopyString): void {
  copyString = copy;
}

/** Compares two texts by line. Hunks hold only changed lines, counted from 0. */
export function diff(before: Content, after: Content): Diff {
  checkContent("before", before);
  checkContent("after", after);
  const { glue } = wasm();
  const copy = copyString;
  if (!copy || typeof before !== "string" || typeof after !== "string") {
    return unflatten(glue.diffLines(...writeBytes(before, after), Form.File));
  }
  const wide = BEYOND_LATIN1.test(before) || BEYOND_LATIN1.test(after);
  const lengths = writeBoth(before, after, (before.length + after.length) * (wide ? 2 : 1), (text, room) =>
    copy(text, room, wide ? "utf16le" : "latin1"),
  );
  return unflatten(glue.diffLines(...lengths, wide ? Form.Utf16 : Form.Latin1));
}

/** Compares two strings by word. Hunks and counts are in UTF-16 units, as `slice` takes them. */
export function diffWords(before: string, after: string): Diff {
  checkString("before", before, MAX_WORD_DIFF_LENGTH);
  checkString("after", after, MAX_WORD_DIFF_LENGTH);
  return unflatten(wasm().glue.diffWords(...writeBytes(before, after)));
}

function writeBytes(before: Content, after: Content): [number, number] {
  return writeBoth(before, after, maxBytes(before) + maxBytes(after), (content, room) => {
    if (typeof content === "string") return writeUtf8(content, room);
    room.set(content);
    return content.length;
  });
}

function writeBoth<T>(
  before: T,
  after: T,
  size: number,
  write: (content: T, room: Uint8Array) => number,
): [number, number] {
  const { glue, memory } = wasm();
  const start = glue.reserve(size);
  const first = write(before, new Uint8Array(memory.buffer, start, size));
  return [first, write(after, new Uint8Array(memory.buffer, start + first, size - first))];
}

export function unflatten(numbers: Uint32Array): Diff {
  let position = 0;
  const next = () => numbers[position++] ?? 0;
  const result: Diff = { added: next(), removed: next(), exact: next() === 1, hunks: [] };
  while (position < numbers.length) {
    result.hunks.push({ before: { start: next(), count: next() }, after: { start: next(), count: next() } });
  }
  return result;
}
