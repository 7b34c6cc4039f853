// For a long run: SEQUENCES=100000 node --test tests/simulation/simulation.test.mjs. FIRST picks the first seed.
import assert from "node:assert/strict";
import { test } from "node:test";
import { runSequence } from "./sequence.mjs";

const [first, count] = [Number(process.env.FIRST ?? 0), Number(process.env.SEQUENCES ?? 400)];

test(`${count} random sequences lose nothing`, async (t) => {
  const tally = new Map();
  const failures = [];
  for (let seed = first; seed < first + count && failures.length < 10; seed++) {
    await runSequence(seed, tally).catch((error) => failures.push(`seed ${seed}: ${error.message}`));
  }
  t.diagnostic(
    [...tally]
      .sort()
      .map(([what, times]) => `${what}: ${times}`)
      .join(", "),
  );
  assert.equal(failures.join("\n"), "");
  for (const what of [
    "undo done",
    "undo refused",
    "redo done",
    "undo hit by a crash",
    "undo hit by a full disk",
    "round trips",
  ]) {
    assert.ok(count < 400 || tally.has(what), `the sequences include: ${what}`);
  }
});
