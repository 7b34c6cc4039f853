import assert from "node:assert/strict";
import { test } from "node:test";
import { numbers, reviewed } from "./project.mjs";

test("a comment follows its lines through edits and a rename, and says who changed them", (t) => {
  const { turn, ok, json, write, read } = reviewed(t, { "a.txt": numbers(9) });
  const now = () => json("comment").map((own) => [own.path, own.lines.start, own.state, own.changedBy]);
  turn("one", "sed -i 's/line 5/five/' a.txt");
  assert.match(
    ok("comment", "a.txt:5", "Spell", "it", "out?"),
    /a\.txt:5 .*\n {2}> five\n {2}Spell it out\?/,
  );
  assert.equal(json("comment")[0].turn, 1);

  write({ "a.txt": `by hand\n${read("a.txt")}`.replaceAll("\n", "\r\n") });
  turn("two", "sed -i 's/line 4/four/' a.txt");
  turn("three", "mv a.txt b.txt");
  assert.deepEqual(now(), [["b.txt", 5, "unchanged", undefined]]);
  turn("four", "sed -i 's/five/5/' b.txt");
  assert.deepEqual(now(), [["b.txt", 5, "changed", 4]]);
  assert.match(ok("comment"), /b\.txt:6 .* lines changed by turn 4\n {2}> five/);
  ok("undo");
  assert.deepEqual(now(), [["b.txt", 5, "unchanged", undefined]]);
  turn("five", "sed -i '/five/d' b.txt");
  assert.equal(json("comment")[0].state, "removed");
  ok("comment", "--remove", "1");
  assert.deepEqual(now(), []);
});

test("the agent that wrote the lines is told once, with the lines", async (t) => {
  const project = reviewed(t, { "a.txt": "one\n" });
  const host = project.host();
  await host.beginTurn("other", "beside it");
  await host.shellTurn(() => project.write({ "a.txt": "one\ntwo\nthree\n" }));
  project.ok("comment", "a.txt:2-3", "Too many");
  project.turn("no agent", "true");
  assert.equal(await host.beginTurn("other", "more"), undefined);
  assert.match(await host.beginTurn("one", "next"), /\na\.txt:2-3\n> two\n> three\nToo many$/);
  assert.equal(await host.beginTurn("one", "again"), undefined);
  await host.endTurn("one");

  await host.review.editComment({ id: 1, text: "Far too many" });
  assert.match(await host.beginTurn("a new session", "go on"), /Far too many/);
});

test("a view comments on a side of a diff, and can copy what cannot be told", async (t) => {
  const project = reviewed(t, { "a.txt": "one\n" });
  project.turn("one", { "a.txt": "one\ntwo\n" });
  project.turn("two", { "a.txt": "zero\none\ntwo\n" });
  const { review } = project.host();
  const version = (await review.changes({ scope: { kind: "turn", turn: 1 } })).changes[0].after.hash;
  const { revision } = await review.status({});
  const added = await review.addComment({
    path: "a.txt",
    lines: { start: 1, count: 1 },
    text: "Why?",
    version,
  });
  assert.deepEqual([added.lines.start, added.quote, added.turn], [2, "two", 1]);
  assert.ok((await review.status({})).revision > revision);
  assert.equal((await review.comments({ path: "a.txt", version }))[0].lines.start, 1);
  assert.deepEqual(await review.comments({ path: "b.txt" }), []);
  assert.match(await review.takeComments({}), /a\.txt:3\n> two\nWhy\?/);
  assert.equal(await review.takeComments({}), undefined);
});

test("neither a private file nor a secret is quoted, and forget takes the comment", (t) => {
  const token = `ghp_${"a1B2c3D4e5".repeat(3)}a1B2c3`;
  const { turn, ok, json } = reviewed(t, { ".gitignore": "local.txt\n" });
  turn("one", { ".env": "A=hunter2\n", "local.txt": "hunter2 again\n", "a.js": `send("${token}");\n` });
  for (const path of [".env", "local.txt", "a.js"]) ok("comment", `${path}:1`, "Rotate it");
  const note = ok("comment", "--take");
  assert.equal(note.match(/Rotate it/g).length, 3);
  assert.doesNotMatch(note + ok("comment", "--json"), /hunter2|ghp_/);
  ok("forget", "a.js");
  assert.equal(json("comment").length, 2);
});

test("a bad comment names its fault", (t) => {
  const { turn, cli } = reviewed(t, { "a.txt": "one\n", "a.bin": "\0" });
  turn("one", "true");
  for (const [args, message] of [
    [["a.txt:2", "x"], /ends at line 1/],
    [["a.txt:0", "x"], /counted from 1/],
    [["a.txt:1", " "], /needs some text/],
    [["a.txt", "x"], /Give the lines/],
    [["a.bin:1", "x"], /no text/],
    [["gone:1", "x"], /not a text file/],
    [["../a:1", "x"], /not a file of this workspace/],
    [["--remove", "7"], /no comment 7/],
  ]) {
    const { status, stderr } = cli(["comment", ...args]);
    assert.equal(status, 2);
    assert.match(stderr, message);
  }
});

test("the note of an undo gives the reason, and the lines of a hunk", async (t) => {
  const project = reviewed(t, { "a.txt": numbers(30), "b.txt": "b\n" });
  const host = project.host();
  const changed = numbers(30).replace("line 2\n", "two\n").replace("line 20\n", "twenty\nand more\n");
  await host.shellTurn(() => project.write({ "a.txt": changed, "b.txt": "B\n" }));
  project.ok("undo", "--file", "a.txt", "--hunk", "2", "-m", "Keep the digits");
  project.ok("undo", "--file", "b.txt");
  const note = await host.beginTurn("one", "next");
  assert.match(note, /"a\.txt" \(in part\): lines 20-21 .*Keep the digits"\n- "b\.txt"\n/);
});
