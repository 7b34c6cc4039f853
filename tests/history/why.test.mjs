import assert from "node:assert/strict";
import { test } from "node:test";
import { openWorkspace, why } from "turnback/host";
import { seeded } from "../support/random.mjs";
import { databaseOf } from "../support/store.mjs";
import { recordedProject, sha256 } from "./project.mjs";

/** Each line with the prompt, or else the author, behind it. */
async function origins({ host }, path) {
  const { lines, runs } = await why(host.workspace, path);
  return runs.flatMap(({ lines: { start, count }, origin }) =>
    lines
      .slice(start, start + count)
      .map((line) => `${line}: ${origin?.prompt ?? origin?.author ?? "earlier"}`),
  );
}

test("each line has the turn or the person that wrote it", async (t) => {
  const project = recordedProject(t, { a: "a\nb\nc" });
  await project.turn("first", { a: "a\nB\nc\nd\n" });
  await project.turn("second", { a: "top\na\nB\nc\nd\n" });
  await project.turn("line ends", { a: "top\r\na\r\nB\r\nc\r\nd\r\n" });
  project.write({ a: "top\r\na\r\nmine\r\nB\r\nc\r\nd\r\n" });
  assert.deepEqual(await origins(project, "a"), [
    "top: second",
    "a: earlier",
    "mine: outside",
    "B: first",
    "c: earlier",
    "d: first",
  ]);
});

test("lines keep their origin through renames, there and back", async (t) => {
  const project = recordedProject(t, { a: "one line\ntwo lines\n" });
  await project.turn("add", "echo three >> a");
  await project.turn("move", "mkdir d; mv a d/b; echo four >> d/b");
  await project.turn("move back", "mv d/b a", "echo five >> a");
  assert.deepEqual(await origins(project, "a"), [
    "one line: earlier",
    "two lines: earlier",
    "three: add",
    "four: move",
    "five: move back",
  ]);
});

test("what an undo or a revert brings back belongs to its first writer", async (t) => {
  const project = recordedProject(t, { a: "1\n2\n3\n4\n5\n" });
  await project.turn("add", { a: "new\n1\n2\n3\n4\n5\n" });
  const removal = await project.turn("remove", { a: "2\n3\n4\n5\n" });
  await project.turn("append", { a: "2\n3\n4\n5\nend\n" });
  await project.host.undo(removal);
  const expected = [
    "new: add",
    ...["1", "2", "3", "4", "5"].map((line) => `${line}: earlier`),
    "end: append",
  ];
  assert.deepEqual(await origins(project, "a"), expected);
  await project.turn("delete", "rm a");
  await project.tool("revert_file", { path: "a", sha256: 5 });
  assert.deepEqual(await origins(project, "a"), expected);
});

test("the command explains a line, a range or a file", async (t) => {
  const { turn, cli } = recordedProject(t, { "a.txt": "old\n", empty: "" });
  await turn("Add the\nretry \x1b[2J", "echo new >> a.txt");
  assert.match(
    cli(["why", "a.txt:2"]).stdout,
    /^turn 1 {2}test · .* {2}Add the retry \\u001b\[2J\n {2}2 {2}new\n$/,
  );
  assert.match(cli(["why", "a.txt"]).stdout, /^earlier than the history\n {2}1 {2}old\nturn 1/);
  const lines = JSON.parse(cli(["why", "a.txt:1-9", "--json"]).stdout);
  assert.deepEqual(
    lines.map(({ line, text, turn }) => [line, text, turn]),
    [
      [1, "old", undefined],
      [2, "new", 1],
    ],
  );
  assert.match(cli(["why", "a.txt:3"]).stderr, /a.txt has 2 lines/);
  assert.match(cli(["why", "nope"]).stderr, /not there/);
  assert.equal(cli(["why", "empty"]).status, 0);
});

const filler = Array.from({ length: 200 }, (_, line) => `an old line, number ${line}\n`).join("");

test("lines keep their origin over many versions, whole and as deltas", async (t) => {
  const project = recordedProject(t, { a: filler });
  const lines = filler.trimEnd().split("\n");
  const writers = lines.map(() => "earlier");
  const random = seeded(3);
  for (let turn = 0; turn < 150; turn++) {
    const [place, removed] = [random.below(lines.length), random.below(2)];
    lines.splice(place, removed, `written in ${turn}`);
    writers.splice(place, removed, `prompt ${turn}`);
    await project.turn(`prompt ${turn}`, { a: `${lines.join("\n")}\n`, b: `${turn}` });
  }
  assert.deepEqual(
    await origins(project, "a"),
    lines.map((line, place) => `${line}: ${writers[place]}`),
  );
});

test("no line is laid on a turn because a version is damaged", async (t) => {
  const damages = [
    "DELETE FROM versions WHERE hash = ?",
    "UPDATE versions SET start = start + 1, length = length - 1, size = size - 1 WHERE hash = ?",
    "UPDATE blocks SET data = substr(data, 1, 3) WHERE id = (SELECT block FROM versions WHERE hash = ?)",
  ];
  for (const [start, damage] of ["", filler].flatMap((start) => damages.map((damage) => [start, damage]))) {
    const project = recordedProject(t, { a: `${start}old\n` });
    await project.turn("first", "echo one >> a");
    await project.turn("damaged", "echo two >> a");
    const damaged = sha256(project.read("a"));
    // A wholly new text is stored whole, and so does not depend on the damaged one.
    await project.turn("rewrite", { a: "old\none\ntwo\nthree\n" });
    await project.turn("last", "echo four >> a");
    const db = databaseOf(project);
    db.run(damage, damaged);
    db.close();
    // The first one still has the version in memory.
    const workspace = project.closeAfterwards(
      openWorkspace(project.root, { home: project.home, exact: true }),
    );
    const found = await origins({ host: { workspace } }, "a");
    assert.match(found[1], /^one: (first|earlier)$/);
    assert.deepEqual(found.toSpliced(1, 1), ["old: earlier", "two: earlier", "three: earlier", "four: last"]);
  }
});

test("lines are not laid on the edit that follows a file too large to capture", async (t) => {
  const project = recordedProject(t, { a: "old\n" });
  await project.turn("first", "echo one >> a");
  await project.turn("grow", "echo two >> a; truncate -s 17M a");
  await project.turn("shrink", "truncate -s 12 a");
  assert.deepEqual(await origins(project, "a"), ["old: earlier", "one: first", "two: earlier"]);
});
