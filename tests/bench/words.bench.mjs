import { diffWordsWithSpace, diffWords as jsdiffWords } from "diff";
import { diff, diffWords } from "turnback";
import { linesOf } from "../support/texts.mjs";
import { changedPairs, RELEASES } from "./releases.mjs";
import { Table } from "./table.mjs";
import { raceOver } from "./timing.mjs";

const files = Object.keys(RELEASES)
  .flatMap((name) => changedPairs(name))
  .filter(({ path }) => /\.([jt]s|md|json)$/.test(path))
  .map(({ path, before, after }) => ({ path, texts: [String(before), String(after)] }));

/** The lines that replace each other, which is what a view highlights. */
const replaced = files.flatMap(({ texts }) => {
  const [before, after] = texts.map(linesOf);
  const text = (lines, { start, count }) => lines.slice(start, start + count).join("");
  return diff(...texts)
    .hunks.filter((hunk) => hunk.before.count > 0 && hunk.after.count > 0)
    .map((hunk) => [text(before, hunk.before), text(after, hunk.after)]);
});
const oneLine = (pair) => pair.every((text) => linesOf(text).length === 1);

const table = new Table("Word highlights: the sum of each pair's best time");
for (const [name, pairs] of Object.entries({
  "changed lines": replaced.filter((pair) => oneLine(pair) && pair[1].length <= 200),
  "longer lines, to 10,000": replaced.filter(
    (pair) => oneLine(pair) && pair[1].length > 200 && pair[1].length < 10_000,
  ),
  "changed blocks": replaced.filter((pair) => !oneLine(pair) && pair.join("").length < 16_000),
  "Markdown files under 20 KB": files
    .filter(({ path, texts }) => path.endsWith(".md") && texts[1].length < 20_000)
    .map(({ texts }) => texts),
})) {
  const contenders = (pair) => ({
    ours: () => diffWords(...pair),
    "jsdiff words": () => jsdiffWords(...pair),
    "jsdiff with space": () => diffWordsWithSpace(...pair),
  });
  const { ours, ...peers } = await raceOver(pairs, contenders, { rounds: 5, budgetMs: 200 });
  table.versus(`${pairs.length} real ${name}`, { ours, peers, target: 2 });
}
table.print();
