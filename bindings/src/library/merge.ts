import type { Overlap } from "../../generated/diff.js";
import { type DisplayOptions, encodingIn } from "./compare.js";
import { type Content, type Like, like, toBytes } from "./content.js";
import { wasm } from "./module.js";

export interface Merge<Result extends Content = Content> {
  /** Where the two sides overlap, this has `theirs`. */
  merged: Result;
  /** Empty if the merge is clean. */
  overlaps: Overlap[];
}

/** Applies to `ours` what changed from `base` to `theirs`. */
export function merge<A extends Content, B extends Content, C extends Content>(
  base: A,
  ours: B,
  theirs: C,
  options?: DisplayOptions,
): Merge<Like<A | B | C>> {
  const [bytes, overlaps] = wasm().glue.merge(
    toBytes("base", base),
    toBytes("ours", ours),
    toBytes("theirs", theirs),
    encodingIn(options),
  );
  return { merged: like<A | B | C>([base, ours, theirs], bytes), overlaps };
}
