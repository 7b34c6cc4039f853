import assert from "node:assert/strict";
import { test } from "node:test";
import { compare } from "turnback";
import { seeded } from "../support/random.mjs";
import { edited } from "../support/texts.mjs";

const ENDINGS = { lf: "\n", crlf: "\r\n", none: "" };
const numbered = (length) => Array.from({ length }, (_, index) => `line ${index + 1}\n`);
const sideOf = (rows, side) => rows.flatMap((row) => row[side] ?? []);
const marked = ({ text, words }) => words.map(({ start, count }) => text.slice(start, start + count));

function* randomPairs(seed, rounds) {
  const random = seeded(seed);
  const line = () =>
    random.pick(["\n", "}\r\n", `é ${random.below(99)} 😀\n`, `  x = ${random.below(999)};\n`]);
  for (let round = 0; round < rounds; round++) {
    const lines = Array.from({ length: random.below(80) }, line);
    const [before, after] = [lines, edited(lines, random.below(8), random, line)];
    yield {
      random,
      before: before.join("") + random.pick(["", "z"]),
      after: after.join("") + random.pick(["", "z"]),
    };
  }
}

test("rows rebuild both sides, and any window is a slice of the whole", () => {
  for (const { random, before, after } of randomPairs(1, 300)) {
    const file = compare(before, after);
    const layout = random.pick(["unified", "split"]);
    const all = file.rows({ layout, expandAll: true }).rows;
    for (const [side, text] of Object.entries({ before, after })) {
      const lines = sideOf(all, side);
      assert.equal(lines.map((line) => line.text + ENDINGS[line.ending]).join(""), text);
      assert.ok(lines.every((line, index) => line.number === index + 1));
    }

    const expanded = [0, 1, 2].map(() => ({ start: random.below(80), count: random.below(15) }));
    const view = file.rows({ layout, expanded });
    const folds = view.rows.filter((row) => row.kind === "fold").map((row) => row.lines);
    const hidden = folds.reduce((total, fold) => total + fold.count, 0);
    assert.equal(sideOf(view.rows, "after").length + hidden, sideOf(all, "after").length);
    const overlap = (a, b) => Math.max(a.start, b.start) < Math.min(a.start + a.count, b.start + b.count);
    assert.ok(!folds.some((fold) => expanded.some((span) => overlap(fold, span))));
    assert.deepEqual(
      view.hunkRows.map((row) => view.rows[row].hunk),
      file.hunks.map((_, index) => index + 1),
    );

    const [start, count] = [random.below(view.total + 2), random.below(20)];
    assert.deepEqual(
      file.rows({ layout, expanded, start, count }).rows,
      view.rows.slice(start, start + count),
    );
  }
});

test("all hunks give after, and none give before", () => {
  for (const { before, after } of randomPairs(2, 300)) {
    const file = compare(before, after);
    assert.equal(file.withHunks(file.hunks.keys()), after);
    assert.equal(file.withHunks([]), before);
  }
});

test("one hunk of a UTF-16 file is applied alone, and its rows are readable", () => {
  const encode = (lines) => new Uint8Array(Buffer.from(`\ufeff${lines.join("")}`, "utf16le").swap16());
  const lines = numbered(30);
  const file = compare(encode(lines), encode(lines.with(0, "line 上\n").with(25, "last\n")));
  assert.deepEqual(file.withHunks([1]), encode(lines.with(25, "last\n")));
  const [first] = sideOf(file.rows().rows, "after");
  assert.deepEqual([first.text, marked(first)], ["line 上", ["上"]]);
});

test("bytes are shown in the encoding asked for", () => {
  const { rows } = compare(new Uint8Array(), Buffer.from("d6d0cec40a", "hex"), { encoding: "gbk" }).rows();
  assert.equal(sideOf(rows, "after")[0].text, "中文");
});

test("changed words are marked, but not on a line that is all new", () => {
  const { rows } = compare("const a = 1;\n", "// note\nconst a = 2;\n").rows({ layout: "split" });
  assert.deepEqual(sideOf(rows, "before").map(marked), [["1"]]);
  assert.deepEqual(sideOf(rows, "after").map(marked), [[], ["2"]]);
});

test("a new line that begins like the next one leaves that one's beginning unmarked", () => {
  const { rows } = compare("let total = a;\n", "let net = b - c;\nlet total = net;\n").rows();
  assert.deepEqual(sideOf(rows, "after").map(marked), [[], ["net"]]);
});

test("a very long line is cut between characters", () => {
  const [line] = sideOf(compare("", "中".repeat(400_000)).rows().rows, "after");
  assert.equal(line.text, "中".repeat(3333));
  assert.equal(line.cut, 1_190_000);
});

test("binary files and changes of line ending are told apart", () => {
  const binary = compare("a\n", "a\0\n");
  assert.deepEqual([binary.binary, binary.added, binary.hunks, binary.rows().total], [true, 0, [], 0]);
  assert.equal(compare("a\nb\n", "a\r\nb\r\n").onlyLineEndings, true);
  assert.equal(compare("a\nb\n", "a\r\nc\r\n").onlyLineEndings, false);
  assert.equal(compare("a\n", "a\n").onlyLineEndings, false);
});

test("bad requests are named", () => {
  const file = compare("a\n", "b\n");
  assert.throws(() => file.rows({ layout: "wide" }), /Invalid request: unknown variant `wide`/);
  assert.throws(() => file.rows({ start: -1 }), /Invalid request/);
  assert.throws(() => file.withHunks([1]), /no hunk at index 1/);
  assert.throws(() => compare("a", "b", { encoding: "klingon" }), /`encoding` .* klingon/);
  assert.equal(file.rows().total, 3);
  file.free();
  assert.throws(() => file.rows(), /has been freed/);
});
