import type { RowRequest, RowWindow } from "../../generated/diff.js";
import { type Content, checkUnicode, type Like, like, toBytes } from "./content.js";
import { type Diff, unflatten } from "./diff.js";
import { wasm } from "./module.js";

export interface DisplayOptions {
  /** How to read bytes for display: a `TextDecoder` label. UTF-16 with a byte order mark needs none. */
  encoding?: string;
}

/** Its hunks are git's: nearby changes together, with three lines of context. */
export interface Comparison<Result extends Content = Content> extends Diff {
  /** A binary file has no counts, hunks or rows. */
  binary: boolean;
  onlyLineEndings: boolean;
  /** A window of the unified or side-by-side view. By default, all of the unified one. */
  rows(request?: Partial<RowRequest>): RowWindow;
  /** `before` with only the hunks at these indices applied. */
  withHunks(indices: Iterable<number>): Result;
  /** Releases the texts now, without waiting for the garbage collector. */
  free(): void;
}

export const encodingIn = (options?: DisplayOptions) =>
  checkUnicode("encoding", options?.encoding ?? "utf-8");

/** Compares two texts for showing, and for taking their hunks one by one. */
export function compare<A extends Content, B extends Content>(
  before: A,
  after: B,
  options?: DisplayOptions,
): Comparison<Like<A | B>> {
  const { Comparison } = wasm().glue;
  const file = new Comparison(toBytes("before", before), toBytes("after", after), encodingIn(options));
  const summary = unflatten(file.hunks());
  const count = summary.hunks.length;
  let freed = false;
  const live = () => {
    if (freed) throw new Error("This comparison has been freed");
    return file;
  };
  return {
    ...summary,
    binary: file.isBinary(),
    onlyLineEndings: file.onlyLineEndings(),
    rows: (request) =>
      live().rows({ ...request, start: request?.start ?? 0, count: request?.count ?? 2 ** 32 - 1 }),
    withHunks(indices) {
      const chosen = new Uint8Array(count);
      for (const index of indices) {
        if (!Number.isInteger(index) || index < 0 || index >= count) {
          throw new RangeError(`There is no hunk at index ${index}: there are ${count}`);
        }
        chosen[index] = 1;
      }
      return like<A | B>([before, after], live().withHunks(chosen));
    },
    free() {
      if (!freed) file.free();
      freed = true;
    },
  };
}
