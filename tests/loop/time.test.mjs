import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { repository, reviewed } from "./project.mjs";

/** A moment with nothing close to it on either side. */
async function moment() {
  await sleep(50);
  const at = new Date().toISOString();
  await sleep(50);
  return at;
}

test("a checkpoint brings back all source, hand edits included, and redo takes that back", async (t) => {
  const project = reviewed(t, { ".gitignore": ".env\n", ".env": "A=1\n", "src/a": "a\n", b: "b\n" });
  const { turn, ok, write, read, snapshot, statuses } = project;
  assert.match(ok("checkpoint", "before lunch"), /restore --at 'before lunch'/);
  const saved = snapshot();
  turn("one", "rm -r src; mkdir new; echo n > new/n; chmod +x b");
  write({ b: "by hand\n", mine: "mine\n" });
  const host = project.host();
  await host.shellTurn(() => write({ other: "session\n" }));
  const later = snapshot();

  assert.match(ok("restore", "--at", "before lunch", "--dry-run"), /would restore/);
  assert.deepEqual(snapshot(), later);
  assert.match(ok("restore", "--at", "before lunch"), /taken at \d{4}-\d\d-\d\d \d\d:\d\d:\d\d/);
  assert.deepEqual(snapshot(), saved);
  assert.deepEqual(statuses(), ["undone", "undone"]);
  assert.match(await host.beginTurn("one", "next"), /"other"/);
  await host.endTurn("one");
  ok("redo");
  assert.deepEqual(snapshot(), later);
  assert.deepEqual(statuses().slice(0, 2), ["pending", "pending"]);

  write({ ".env": "A=2\n" });
  ok("restore", "--at", "before lunch");
  assert.equal(read(".env"), "A=2\n");
});

test("a time goes back to what the files held then, and warns of what nobody saw", async (t) => {
  const { turn, ok, json, write, read, cli } = reviewed(t, { a: "0\n", b: "0\n", c: "0\n" });
  const early = await moment();
  turn("one", { a: "1\n" });
  write({ b: "before\n" });
  const noon = await moment();
  write({ c: "after\n" });
  turn("two", { a: "2\n" });
  const { warnings, takenAt } = json("restore", "--at", noon, "--dry-run");
  assert.match(warnings.join(), /^Changed unseen.*: c\.$/);
  assert.ok(Date.parse(early) < takenAt && takenAt < Date.parse(noon));
  ok("restore", "--at", noon);
  assert.deepEqual(["a", "b", "c"].map(read), ["1\n", "before\n", "0\n"]);
  assert.equal(cli(["restore", "--at", "now"]).status, 1);

  for (const [at, message] of [
    [early, /does not reach back/],
    ["2 hours ago", /does not reach back/],
    ["2999-01-01", /still to come/],
    ["lunch", /is not a time.*No checkpoint/],
  ]) {
    const { status, stderr } = cli(["restore", "--at", at]);
    assert.equal(status, 2);
    assert.match(stderr, message);
  }
});

test("on a terminal it asks first if the branch differs", async (t) => {
  const project = repository(t, { a: "0\n" });
  project.ok("checkpoint", "start");
  const then = await moment();
  project.git("switch", "-qc", "feature");
  project.turn("one", { a: "1\n" });
  assert.match(
    project.json("restore", "--at", then, "--dry-run").warnings[0],
    /was main then, and is feature/,
  );
  assert.match(project.onTerminal(["restore", "--at", "start"], "n"), /was main then.*Nothing was written/s);
  assert.equal(project.read("a"), "1\n");
  project.onTerminal(["restore", "--at", "start"], "y");
  assert.deepEqual([project.read("a"), project.git("branch", "--show-current")], ["0\n", "feature\n"]);
});

test("the size cap drops a checkpoint after the turns, and says so", (t) => {
  const { turn, ok, cli, read, snapshot } = reviewed(t, { a: "first\n" });
  ok("checkpoint", "small");
  const saved = snapshot();
  turn("big", "echo second > a; head -c 3000000 /dev/urandom > big");
  ok("checkpoint", "large");
  turn("clean up", "rm big");
  turn("last", { a: "third\n" });
  ok("config", "historyMiB", "1");
  assert.match(ok("gc"), /Dropped the turns up to 2.*\nDropped checkpoint large,/);
  assert.match(cli(["restore", "--at", "large"]).stderr, /was dropped/);
  ok("restore", "--at", "small");
  assert.deepEqual(snapshot(), saved);
  ok("redo");
  ok("forget", "a");
  assert.equal(cli(["restore", "--at", "small"]).status, 1);
  assert.equal(read("a"), "third\n");
});

test("a restore goes by the ignore rules of its moment", (t) => {
  const files = { ".gitignore": ".env\ndata/\n", ".env": "A=1\n", "data/x": "1\n", notes: "mine\n" };
  const { turn, ok, write, read } = reviewed(t, files);
  ok("checkpoint", "start");
  turn("rules", "echo notes > .gitignore");
  turn("tidy", "rm notes");
  write({ ".env": "A=2\n", "data/new": "2\n" });
  ok("restore", "--at", "start");
  assert.deepEqual([".gitignore", "notes", ".env", "data/new"].map(read), [
    files[".gitignore"],
    "mine\n",
    "A=2\n",
    "2\n",
  ]);
});

for (const [script, copy] of Object.entries({
  "mv data dataset": "dataset/x",
  "tar czf data.tgz data && rm -r data": "data.tgz",
})) {
  test(`only a forced restore removes the last copy of ignored data: ${script}`, (t) => {
    const { turn, ok, cli, read } = reviewed(t, { ".gitignore": "data/\n", "data/x": "measured\n" });
    ok("checkpoint", "start");
    turn("move", script);
    assert.equal(cli(["restore", "--at", "start"]).status, 1);
    assert.notEqual(read(copy), undefined);
    ok("restore", "--at", "start", "--force");
    assert.equal(read(copy), undefined);
  });
}
