/** The lines of a string, each with its end. */
export const linesOf = (text) => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

/** Makes this many scattered insertions, deletions and replacements, with lines from `newLine`. */
export function edited(lines, edits, random, newLine) {
  const result = [...lines];
  for (let edit = 0; edit < edits; edit++) {
    const [removed, added] = random.pick([
      [0, 1],
      [1, 0],
      [1, 1],
      [1, 1],
      [2, 3],
    ]);
    result.splice(random.below(result.length + 1), removed, ...Array.from({ length: added }, newLine));
  }
  return result;
}

/** Applies a diff's hunks to the items of `before`, taking what is new from `after`. */
export function applied(before, after, hunks) {
  const parts = [];
  let copied = 0;
  for (const hunk of hunks) {
    parts.push(before.slice(copied, hunk.before.start));
    parts.push(after.slice(hunk.after.start, hunk.after.start + hunk.after.count));
    copied = hunk.before.start + hunk.before.count;
  }
  return [...parts, before.slice(copied)].flat().join("");
}
