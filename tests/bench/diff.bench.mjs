import assert from "node:assert/strict";
import { diff } from "turnback";
import { seeded } from "../support/random.mjs";
import { applied, edited, linesOf } from "../support/texts.mjs";
import { LINE_DIFFS } from "./peers.mjs";
import { changedPairs, longSource, RELEASES } from "./releases.mjs";
import { Table } from "./table.mjs";
import { raceOver } from "./timing.mjs";

const random = seeded(1);
const real = Object.keys(RELEASES).flatMap((name) => changedPairs(name));
const realPairs = (pattern) => real.filter(({ path }) => pattern.test(path));
const pair = (before, after) => [
  { before: Buffer.from(before.join("")), after: Buffer.from(after.join("")) },
];

const source = longSource();
const long = source.slice(0, 100_000);
const short = source.slice(20_000, 40_000);
const newLine = () => `    changed(${random.below(1e9)});\n`;
const oneOfFour = () => random.pick(["{\n", "}\n", "\n", "  end\n"]);
const repetitive = (length) => Array.from({ length }, oneOfFour);
const few = repetitive(20_000);
const many = repetitive(100_000);
const chinese = ["// 中\n", ...long];

// `strings` and `bytes` are the targets for inputs of each kind.
const cases = [
  { name: "code", pairs: realPairs(/\.[jt]s$/), strings: 5, bytes: 5 },
  { name: "Markdown and JSON", pairs: realPairs(/\.(md|json)$/), strings: 5, bytes: 5 },
  { name: "100k lines, 1 edit", pairs: pair(long, long.with(50_000, newLine())), bytes: 4 },
  { name: "the same, not ASCII", pairs: pair(chinese, chinese.with(50_000, newLine())), bytes: 4 },
  { name: "100k lines, 1% edited", pairs: pair(long, edited(long, 1000, random, newLine)), bytes: 4 },
  { name: "100k repetitive, 2 edits", pairs: pair(many, many.with(5, "a\n").with(-5, "b\n")), bytes: 4 },
  { name: "20k rewritten", pairs: pair(short, source.slice(120_000, 140_000)) },
  { name: "20k shuffled", pairs: pair(short, random.shuffled(short)) },
  { name: "20k repetitive, 1% edited", pairs: pair(few, edited(few, 200, random, oneOfFour)) },
  { name: "20k repetitive, unrelated", pairs: pair(few, repetitive(20_000)) },
];

const table = new Table("Line diff: the sum of each pair's best time");
let slowest = 0;
for (const { name, pairs, ...targets } of cases) {
  const contenders = ({ before, after }) => {
    const texts = [String(before), String(after)];
    const result = diff(...texts);
    assert.ok(result.exact && applied(...texts.map(linesOf), result.hunks) === texts[1], name);
    const peers = Object.entries(LINE_DIFFS).map(([peer, run]) => [peer, () => run(...texts)]);
    return { strings: () => diff(...texts), bytes: () => diff(before, after), ...Object.fromEntries(peers) };
  };
  const rounds = pairs.length > 1 ? 5 : 25;
  const { strings, bytes, ...peers } = await raceOver(pairs, contenders, { rounds, budgetMs: 1000 });
  const label = pairs.length > 1 ? `${pairs.length} real pairs, ${name}` : name;
  table.versus(`${label}: strings`, { ours: strings, peers, target: targets.strings ?? 2 });
  if (targets.bytes) table.versus(`${label}: bytes`, { ours: bytes, peers, target: targets.bytes });
  slowest = Math.max(slowest, strings);
}
table.under("the slowest case", { ours: slowest, limit: 100 });
table.print();
