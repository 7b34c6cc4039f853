import assert from "node:assert/strict";
import { test } from "node:test";
import { why } from "turnback/host";
import { recordedProject } from "./project.mjs";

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
