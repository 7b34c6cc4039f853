import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { merge } from "turnback";
import { gitMerge } from "../support/git.mjs";
import { seeded } from "../support/random.mjs";
import { linesOf } from "../support/texts.mjs";
import { generatedMerges } from "./merge-cases.mjs";

const clean = (merged) => ({ merged, overlaps: [] });
const utf16 = (text) => new Uint8Array(Buffer.from(`\ufeff${text}`, "utf16le"));

test("changes apart from each other are both kept, and the same change is made once", () => {
  assert.deepEqual(merge("a\nb\nc\n", "A\nb\nc\n", "a\nb\nC"), clean("A\nb\nC"));
  assert.deepEqual(merge("a\nb\nc\nd\n", "a\nB\nc\nd\n", "a\nB\nc\nD\n"), clean("a\nB\nc\nD\n"));
  assert.deepEqual(
    merge("\ufeffa\nb\nc", "\ufeff\ud800\nb\nc", "\ufeffa\nb\n한\udfff"),
    clean("\ufeff\ud800\nb\n한\udfff"),
  );
  assert.deepEqual(
    merge(utf16("a\n上\nc\n"), utf16("A\n上\nc\n"), utf16("a\n上\nC\n")),
    clean(utf16("A\n上\nC\n")),
  );
});

test("an overlap names its lines in ours, and theirs wins it", () => {
  assert.deepEqual(merge("a\nb\nc\n", "new\na\nsame\nmine\nc\n", "a\nsame\nyours\nc\n"), {
    merged: "new\na\nsame\nyours\nc\n",
    overlaps: [{ lines: { start: 3, count: 1 }, current: "mine\n", wanted: "yours\n" }],
  });
});

test("changes that touch overlap", () => {
  assert.equal(merge("a\nb\n", "A\nb\n", "a\nB\n").overlaps.length, 1);
  assert.equal(merge("a\n", "a\nb\n", "").overlaps.length, 1);
  assert.equal(merge("a\n", "a\nb\n", "a").overlaps.length, 1);
});

test("a file saved in other units is never mixed with the old", () => {
  const { merged, overlaps } = merge("a\nb\nc\n", utf16("a\nb\nc\n"), "a\nb\nC\n");
  assert.deepEqual([Buffer.from(merged).toString(), overlaps.length], ["a\nb\nC\n", 1]);
  assert.deepEqual(merge("a\n", utf16("a\n"), "a\n"), clean(utf16("a\n")));
});

test("a side that changed nothing gives the other, and a clean merge is the same both ways", () => {
  for (const sides of generatedMerges(seeded(1), 2000)) {
    const [base, ours, theirs] = sides.map(String);
    assert.deepEqual(merge(base, ours, base), clean(ours));
    assert.deepEqual(merge(base, base, theirs), clean(theirs));
    assert.deepEqual(merge(base, ours, ours), clean(ours));
    const result = merge(base, ours, theirs);
    if (result.overlaps.length > 0) continue;
    assert.deepEqual(merge(base, theirs, ours), result);

    // Each `call` line is distinct: it stays if a side added it or both kept it, in each side's order.
    const calls = (text) =>
      linesOf(text)
        .filter((line) => line.includes("call"))
        .map((line) => line.trim());
    const [old, mine, yours, merged] = [base, ours, theirs, result.merged].map(calls);
    const stays = (line) => !old.includes(line) || (mine.includes(line) && yours.includes(line));
    assert.equal(merged.length, new Set([...mine, ...yours].filter(stays)).size);
    for (const side of [mine, yours])
      assert.deepEqual(
        merged.filter((line) => side.includes(line)),
        side.filter(stays),
      );
  }
});

test("where git merges cleanly, the bytes are the same", (t) => {
  const folder = mkdtempSync(join(tmpdir(), "turnback-merge-"));
  t.after(() => rmSync(folder, { recursive: true }));
  let compared = 0;
  for (const sides of generatedMerges(seeded(2), 300)) {
    const expected = gitMerge(folder, ...sides);
    if (!expected) continue;
    assert.deepEqual(merge(...sides.map(String)), clean(String(expected)));
    compared++;
  }
  assert.ok(compared > 150);
});
