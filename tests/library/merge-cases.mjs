import { edited } from "../support/texts.mjs";

/** Small source files, full of the repeated lines that make a merge ambiguous, each edited two ways. */
export function* generatedMerges(random, count) {
  for (let made = 0; made < count; made++) {
    const end = random.pick(["\n", "\n", "\r\n"]);
    const repeats = random.pick([0, 30, 60]);
    const line = () =>
      (random.below(100) < repeats
        ? random.pick(["", "}", "  }", "  return;"])
        : `  call(${random.below(1e9)});`) + end;
    const lines = Array.from({ length: random.below(120) }, line);
    const shared = edited(lines, random.pick([0, 0, 1]), random, line);
    const [ours, theirs] = [0, 1].map(() => edited(shared, 1 + random.below(4), random, line));
    const open = random.below(5) === 0;
    yield [lines, ours, theirs].map((side) => Buffer.from(open ? side.join("").trimEnd() : side.join("")));
  }
}
