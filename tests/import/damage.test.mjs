import assert from "node:assert/strict";
import { test } from "node:test";
import { readAgentLog } from "turnback/host";
import { claudeRows, fixtureBytes, jsonLines, storedFrame } from "../support/agent-logs.mjs";
import { seeded } from "../support/random.mjs";
import { filesOf, importing } from "./project.mjs";

const SEEDS = Number(process.env.FUZZ_SEEDS ?? 60);
const COMPRESSED = fixtureBytes("dsh.jsonl.zstd");

const entriesOf = (path) => [...readAgentLog(path)].flatMap(({ entries }) => entries);
const ofKind = (entries, kind) => entries.filter((entry) => entry.kind === kind);
const endedCalls = (entries) => ofKind(entries, "call").filter(({ call }) => call.endedAt);

test("the captured zstd log reads like the plain one", (t) => {
  const { put } = importing(t);
  const entries = entriesOf(put("a.jsonl.zstd", COMPRESSED));
  assert.equal(endedCalls(entries).length, 12);
  assert.deepEqual(entries, entriesOf(put("a.jsonl", fixtureBytes("dsh.jsonl"))));
});

test("a zstd log torn anywhere gives the calls before the tear", (t) => {
  const { put } = importing(t);
  const all = endedCalls(entriesOf(put("a.jsonl.zstd", COMPRESSED)));
  const magic = COMPRESSED.subarray(0, 4);
  let known = 0;
  for (let length = 1; length < COMPRESSED.length; length += 53) {
    const entries = entriesOf(put("a.jsonl.zstd", COMPRESSED.subarray(0, length)));
    const calls = endedCalls(entries);
    assert.ok(calls.length >= known);
    known = calls.length;
    assert.deepEqual(calls, all.slice(0, known));
    assert.equal(
      ofKind(entries, "damage").length > 0,
      COMPRESSED.indexOf(magic, length) !== length,
      `at ${length}`,
    );
  }
  assert.equal(known, all.length);
});

test("the whole blocks of a torn frame are read, and so are the frames after a damaged or skippable one", async (t) => {
  const project = importing(t);
  const { prompt, write, end } = claudeRows(project.root, "s");
  const turn = (path) => jsonLines([...prompt(path), ...write(path, "1\n".repeat(100_000)), ...end()]);
  const skippable = Buffer.concat([Buffer.of(0x50, 0x2a, 0x4d, 0x18, 0, 0, 8, 0), Buffer.alloc(1 << 19)]);
  const [first, damaged] = [storedFrame(turn("a")), storedFrame(turn("b")).fill(0xff, 6, 9)];
  const [third, torn] = [
    storedFrame(turn("c")),
    storedFrame(turn("d") + " ".repeat(5000), 1000).subarray(0, -2500),
  ];
  project.put("s.jsonl.zst", Buffer.concat([first, damaged, skippable, third, torn]));
  const { problems } = await project.import();
  assert.deepEqual(
    problems.map(({ problem }) => problem),
    ["a zstd frame is damaged", "a zstd frame is cut off"],
  );
  assert.deepEqual((await project.turns()).flatMap(filesOf), [
    "A a +100000 -0",
    "A c +100000 -0",
    "A d +100000 -0",
  ]);
});

test("a damaged or overlong row is reported by its line, and the rest is imported", (t) => {
  const project = importing(t);
  const { prompt, write, end } = claudeRows(project.root, "s");
  const path = project.put(
    "claude/projects/p/s.jsonl",
    [
      jsonLines([...prompt("One"), ...write("a", "1\n"), ...end()]),
      `${jsonLines(prompt("Two")).slice(0, 40)}\n`,
      jsonLines([{ type: "attachment", text: "x".repeat(17 << 20) }, ...write("b", "1\n"), ...end()]),
    ].join(""),
  );
  project.put("claude/projects/p/noise.jsonl", Buffer.of(0, 255, 1));
  const { status, stderr } = project.cli(["import"]);
  assert.equal(status, 0);
  assert.ok(stderr.includes(`${path}:5: the row is cut off`), stderr);
  assert.ok(stderr.includes(`${path}:6: the row is over 16 MiB`), stderr);
  assert.match(stderr, /noise\.jsonl: it has no readable header/);
  assert.deepEqual(project.log().map(filesOf), [["A a +1 -0"], ["A b +1 -0"]]);
});

test("an impossible time or path is reported and left out", (t) => {
  const project = importing(t);
  const log = project.fixture("dsh").replace('"time":1798873563956', '"time":1e300');
  project.put("a.jsonl", log.replaceAll("notes.txt", "a/".repeat(100_000)));
  const { stderr } = project.cli(["import", project.logs]);
  assert.match(stderr, /the row has no time.*\n.*a path is over 4096 characters/);
  assert.deepEqual(project.log().map(filesOf).slice(1), [[], ["M crlf.txt +1 -1"]]);
});

function scrambledBytes(bytes, random) {
  const copy = Buffer.from(bytes);
  for (let flips = 1 + random.below(8); flips; flips--) copy[random.below(copy.length)] = random.below(256);
  const [start, end] = [random.below(copy.length), random.below(copy.length)];
  return random.below(2) ? copy : Buffer.concat([copy.subarray(0, start), copy.subarray(end)]);
}

const ODD_VALUES = [
  null,
  "",
  -1,
  1e300,
  true,
  [],
  {},
  [null],
  "\ud800",
  "\0",
  "../..",
  "/",
  "é",
  "@@ -1 +1 @@\n",
];

/** Rows stay JSON, but lose, repeat or swap places, and some fields get values of any type. */
function scrambledRows(text, random) {
  const spoil = (name, value) => (name && !random.below(150) ? random.pick(ODD_VALUES) : value);
  const lines = text.trimEnd().split("\n");
  return jsonLines(lines.map((line) => JSON.parse(random.below(20) ? line : random.pick(lines), spoil)));
}

test("scrambled zstd is read without a crash, and yields no call that the log lacks", (t) => {
  const { put } = importing(t);
  const keys = new Set(
    ofKind(entriesOf(put("a.jsonl.zstd", COMPRESSED)), "call").map(({ call }) => call.key),
  );
  for (let seed = 0; seed < SEEDS * 4; seed++) {
    const entries = entriesOf(put("a.jsonl.zstd", scrambledBytes(COMPRESSED, seeded(seed))));
    for (const { call } of ofKind(entries, "call"))
      assert.ok(keys.has(call.key), `seed ${seed}: ${call.key}`);
  }
});

for (const name of ["dsh", "claude-code", "codex"]) {
  test(`scrambled ${name} logs import, read back, and add nothing the second time`, async (t) => {
    const project = importing(t);
    let imported = 0;
    for (let seed = 0; seed < SEEDS; seed++) {
      const random = seeded(seed);
      // New ids make each seed a session of its own.
      const text = project.fixture(name).replace(/[0-9a-f]{8}(?=-[0-9a-f]{4}-)/g, (id) => `${seed}-${id}`);
      project.put("a.jsonl", seed % 3 ? scrambledRows(text, random) : scrambledBytes(text, random));
      const { sessions } = await project.import();
      imported += sessions.length;
      for (const { session, turns } of sessions) {
        const read = await project.turns({ session, limit: turns });
        assert.equal(read.length, turns, `seed ${seed}`);
        assert.ok(
          !read.some(({ files }) => files.some(({ content }) => content === "damaged")),
          `seed ${seed}`,
        );
      }
      assert.deepEqual((await project.import()).sessions, [], `seed ${seed}`);
    }
    assert.ok(imported > SEEDS / 2);
    assert.equal(project.cli(["log"]).stderr, "");
  });
}
