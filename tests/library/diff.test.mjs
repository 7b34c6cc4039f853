import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { diff, diffWords } from "turnback";
import { LINE_DIFFS } from "../bench/peers.mjs";
import { seeded } from "../support/random.mjs";
import { applied, edited, linesOf } from "../support/texts.mjs";

const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");

test("a diff gives counts and the changed lines, through import and require", () => {
  const expected = {
    added: 2,
    removed: 1,
    exact: true,
    hunks: [{ before: { start: 1, count: 1 }, after: { start: 1, count: 2 } }],
  };
  assert.deepEqual(diff("a\nb\nc\n", "a\nx\ny\nc\n"), expected);
  assert.deepEqual(diff(Buffer.from("é\nb\nc\n"), "é\nx\ny\nc\n"), expected);
  assert.deepEqual(createRequire(import.meta.url)("turnback").diff("a\nb\nc\n", "a\nx\ny\nc\n"), expected);
  assert.deepEqual(diff("", ""), { added: 0, removed: 0, exact: true, hunks: [] });
  assert.equal(diff(runInNewContext("new Uint8Array([97])"), "a").added, 0);
});

test("hunks rebuild after, are as short as can be, and are the same in every encoding", () => {
  const random = seeded(1);
  // The last lines hold the bytes of a line feed inside UTF-16 units.
  const kinds = ["a\n", "a\r\n", "\n", "}\n", "  b\n", "ÿþ\n", `${"long ".repeat(60)}\n`, "上\n", "ਊĀਊ\n"];
  for (let round = 0; round < 1500; round++) {
    const pool = kinds.slice(0, 2 + random.below(kinds.length));
    const line = () => (random.below(4) === 0 ? `${random.below(50)}\n` : random.pick(pool));
    const lines = Array.from({ length: random.below(round % 10 ? 30 : 900) }, line);
    const end = () => random.pick(["", "", "end"]);
    const before = `first\n${lines.join("")}${end()}`;
    const after = `first\n${edited(lines, random.pick([1, 3, 20, 600]), random, line).join("")}${end()}`;
    const result = diff(before, after);
    assert.equal(applied(linesOf(before), linesOf(after), result.hunks), after);
    const marked = [before, after].map((text) =>
      linesOf(text)
        .map((line) => JSON.stringify(line))
        .join("\n"),
    );
    const common = LINE_DIFFS["diff-sequences"](...marked).reduce((total, [count]) => total + count, 0);
    assert.equal(result.removed, linesOf(before).length - common);
    assert.equal(result.added, linesOf(after).length - common);
    for (const encode of [Buffer.from, utf16, (text) => utf16(text).swap16()]) {
      const { added, removed, hunks } = diff(encode(before), encode(after));
      assert.deepEqual([added, removed], [result.added, result.removed]);
      assert.equal(applied(linesOf(before), linesOf(after), hunks), after);
    }
  }
});

test("an added function is shown whole", () => {
  const fn = (name) => `/**\n * ${name}\n */\nfunction ${name}() {\n  work();\n}\n\n`;
  const { hunks } = diff(fn("a") + fn("c"), fn("a") + fn("b") + fn("c"));
  assert.deepEqual(hunks, [{ before: { start: 7, count: 0 }, after: { start: 7, count: 7 } }]);
});

test("past its bound a diff says so, and is still right", () => {
  const random = seeded(2);
  const noise = (length) => Array.from({ length }, () => `${random.below(4)}\n`);
  const [before, after] = [0, 1].map(() => [...noise(50_000), "anchor\n", ...noise(150_000)]);
  const result = diff(before.join(""), after.join(""));
  assert.equal(result.exact, false);
  assert.ok(applied(before, after, result.hunks) === after.join(""));
  assert.ok(result.added < before.length * 0.4);
});

test("lone surrogates differ from each other and from the replacement character", () => {
  assert.equal(diff("\ud800\n", "\ud801\n").added, 1);
  assert.equal(diff("\ud800\n", "\ud800\n").added, 0);
  assert.equal(diff("\ud800\n", Buffer.from("\ufffd\n")).added, 1);
  assert.deepEqual(diffWords("😀 \ud800 x", "😀 \udc00 x").hunks, [
    { before: { start: 3, count: 1 }, after: { start: 3, count: 1 } },
  ]);
});

test("word hunks rebuild after, and keep words and characters whole", () => {
  const changed = (before, after) =>
    diffWords(before, after).hunks.map(({ after: { start, count } }) => after.slice(start, start + count));
  assert.deepEqual(changed("let naïve = old_one(1);", "let naïve = new_one(2);"), ["new_one", "2"]);
  assert.deepEqual(changed("今天下雨了", "今天下雪了"), ["雪"]);
  assert.deepEqual(changed("say one two now", "say three four now"), ["three four"]);
  assert.deepEqual(changed("ok 👍🏻", "ok 👍🏿"), ["👍🏿"]);

  const random = seeded(3);
  const word = () => random.pick(["a", "bc", " ", " ", "\n", "é", "\u0301", "中", "😀", "\ud83d", "(", "."]);
  for (let round = 0; round < 2000; round++) {
    const words = Array.from({ length: random.below(30) }, word);
    const [before, after] = [words.join(""), edited(words, 3, random, word).join("")];
    assert.equal(applied(before, after, diffWords(before, after).hunks), after);
  }
});

test("bad input is named, and the module goes on working", () => {
  assert.throws(() => diff("a", 1), /`after` must be a string or a Uint8Array, not Number/);
  assert.throws(() => diff(undefined, "a"), /`before` must be .* not Undefined/);
  assert.throws(() => diff(new Uint16Array(1), "a"), /not Uint16Array/);
  assert.throws(() => diff(new Uint8Array(2 ** 28 + 1), ""), /over the limit of 268435456/);
  assert.throws(() => diff("\n".repeat(2 ** 24 + 1), ""), /`before` has more than 16777216 lines/);
  assert.throws(() => diffWords(Buffer.from("a"), "a"), /`before` must be a string/);
  assert.equal(diff("a\n", "b\n").added, 1);
});
