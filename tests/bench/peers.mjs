import { diffLines } from "diff";
import sequences from "diff-sequences";

/** The JavaScript line diffs, each taking two strings to its list of changes. */
export const LINE_DIFFS = {
  // Past this many milliseconds it gives up, so its time is then a lower bound.
  jsdiff: (before, after) => diffLines(before, after, { timeout: 3000 }),
  "diff-sequences": (before, after) => {
    const [a, b] = [before.split("\n"), after.split("\n")];
    const common = [];
    sequences.default(
      a.length,
      b.length,
      (i, j) => a[i] === b[j],
      (count, i, j) => common.push([count, i, j]),
    );
    return common;
  },
};
