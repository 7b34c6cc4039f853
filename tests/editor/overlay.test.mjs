import assert from "node:assert/strict";
import { test } from "node:test";
import { overlayOf, savedLine } from "turnback/host";
import { seeded } from "../support/random.mjs";
import { scratch } from "../support/scratch.mjs";

const LINES = Array.from({ length: 40 }, (_, index) => `line ${index}\n`);
const ORIGINAL = LINES.join("");
/** Three hunks: a line replaced, two added, one removed. */
const EDITED = LINES.toSpliced(30, 1).toSpliced(15, 0, "new a\n", "new b\n").with(2, "changed\n").join("");
const span = (start, count) => ({ start, count });

/** Records a turn for each later text of the file `a`. */
async function recorded(t, first, ...texts) {
  const project = scratch(t, { a: first });
  const host = project.host();
  const edit = (text) => host.shellTurn(() => project.write({ a: text }));
  for (const text of texts) await edit(text);
  const pending = async () => (await host.review.changes({ scope: { kind: "pending" } })).changes;
  const sideOf = ({ id }, side) => host.review.content({ pair: { change: id }, side, as: "text" });
  const layerOf = async (change) => ({
    hunks: change.hunks,
    before: await sideOf(change, "before"),
    after: await sideOf(change, "after"),
  });
  return {
    project,
    edit,
    review: host.review,
    overlay: async (text) => overlayOf(await Promise.all((await pending()).map(layerOf)), text),
    target: async (hunk, layer = 0) => ({ scope: { kind: "change", id: (await pending())[layer].id }, hunk }),
  };
}

test("hunks are placed on their changed lines, without context", async (t) => {
  const { overlay } = await recorded(t, ORIGINAL, EDITED);
  const removal = (lines, text) => [{ lines, count: 1, text }];
  const common = { layer: 0, conflicts: [] };
  assert.deepEqual(await overlay(EDITED), {
    hunks: [
      {
        ...common,
        hunk: 1,
        lines: span(2, 1),
        added: [span(2, 1)],
        removed: removal(span(2, 1), "line 2\n"),
      },
      { ...common, hunk: 2, lines: span(15, 2), added: [span(15, 2)], removed: [] },
      { ...common, hunk: 3, lines: span(32, 0), added: [], removed: removal(span(32, 0), "line 30\n") },
    ],
    reverted: [],
    baseline: ORIGINAL,
  });
});

test("typing moves hunks, and is never marked as the agent's", async (t) => {
  const { overlay } = await recorded(t, ORIGINAL, EDITED);
  const { hunks, baseline } = await overlay(`mine\n${EDITED.replace("new b", "mine too\nnew b")}`);
  assert.deepEqual(
    hunks.map(({ added }) => added),
    [[span(3, 1)], [span(16, 1), span(18, 1)], []],
  );
  assert.deepEqual(
    hunks.map(({ conflicts }) => conflicts),
    [[], [span(16, 3)], []],
  );
  assert.equal(baseline, `mine\n${ORIGINAL}`);
});

test("a hunk taken out by hand is reverted, and the others keep their numbers", async (t) => {
  const { overlay } = await recorded(t, ORIGINAL, EDITED);
  const { hunks, reverted } = await overlay(EDITED.replace("new a\nnew b\n", ""));
  assert.deepEqual(reverted, [{ layer: 0, hunk: 2 }]);
  assert.deepEqual(
    hunks.map(({ hunk, lines }) => [hunk, lines.start]),
    [
      [1, 2],
      [3, 30],
    ],
  );
});

test("a kept hunk joins the baseline, and a later change to it is a layer of its own", async (t) => {
  const { overlay, review, target, edit } = await recorded(t, ORIGINAL, EDITED);
  await review.keep(await target(1));
  assert.equal((await overlay(EDITED)).baseline, LINES.with(2, "changed\n").join(""));
  const again = EDITED.replace("changed", "changed again");
  await edit(again);
  const { hunks, baseline } = await overlay(again);
  assert.deepEqual(
    hunks.map(({ layer, hunk }) => `${layer}.${hunk}`),
    ["1.1", "0.2", "0.3"],
  );
  assert.equal(hunks[0].removed[0].text, "changed\n");
  assert.equal(baseline, LINES.with(2, "changed\n").join(""));
});

test("after one rewrite across several hunks, those are in conflict whose undo is refused", async (t) => {
  const { overlay, project, review, target } = await recorded(t, ORIGINAL, EDITED);
  const { hunks } = await overlay("all new\n");
  const targets = await Promise.all(hunks.map(({ hunk }) => target(hunk)));
  project.write({ a: "all new\n" });
  const refused = [];
  for (const own of targets)
    refused.push((await review.undo({ ...own, dryRun: true })).verdict === "refused");
  assert.deepEqual(refused, [true, true, false]);
  assert.deepEqual(
    hunks.map(({ conflicts }) => conflicts.length > 0),
    refused,
  );
});

test("line ends count as an editor counts them", async (t) => {
  const mixed = (text) => `\ufeffone\rtwo\r\n${text.replace(/([02468])\n/g, "$1\r\n")}no end`;
  const { overlay } = await recorded(t, mixed(ORIGINAL), mixed(EDITED));
  const { hunks } = await overlay(`one\ntwo\n${EDITED}no end`.replaceAll("\n", "\r\n"));
  assert.deepEqual(
    hunks.map(({ lines, conflicts }) => [lines.start, conflicts.length]),
    [
      [4, 0],
      [17, 0],
      [34, 0],
    ],
  );
});

test("whatever is typed, a hunk is marked as in conflict just when its undo is refused", async (t) => {
  const seen = new Set();
  for (let seed = 1; seed <= 60; seed++) {
    const { below } = seeded(seed);
    const scramble = (lines, who) => {
      const next = [...lines];
      for (let step = 0; step < 4; step++) {
        next.splice(
          below(next.length),
          below(3),
          ...Array.from({ length: below(3) }, (_, at) => `${who} ${step} ${at}\n`),
        );
      }
      return next;
    };
    const agents = scramble(LINES, "agent");
    const typed = scramble(agents, "user");
    const { overlay, review, target, project } = await recorded(t, ORIGINAL, agents.join(""));
    project.write({ a: typed.join("") });
    const { hunks, reverted } = await overlay(typed.join(""));
    const marked = hunks.flatMap(({ added }) =>
      added.flatMap(({ start, count }) => typed.slice(start, start + count)),
    );
    assert.deepEqual(
      marked,
      typed.filter((line) => line.startsWith("agent")),
      `seed ${seed}`,
    );
    for (const { hunk, conflicts } of [...hunks, ...reverted]) {
      const { verdict, files } = await review.undo({ ...(await target(hunk)), dryRun: true });
      const expected = !conflicts ? "done 0" : conflicts.length ? "refused 0" : "done 1";
      assert.equal(`${verdict} ${files.length}`, expected, `seed ${seed}, hunk ${hunk}`);
      seen.add(expected);
    }
  }
  assert.ok(seen.has("refused 0") && seen.has("done 1"));
});

test("a line of a buffer is traced to the saved text", () => {
  const lines = [0, 1, 2, 3].map((line) => savedLine("a\nb\nc\nd\n", "typed\r\na\r\nc\r\nd!\r\n", line));
  assert.deepEqual(lines, [undefined, 0, 2, undefined]);
});
