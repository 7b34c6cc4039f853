// Changes that were given to the wrong writer, so that an undo took too much.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { filesOf } from "../support/turns.mjs";
import { lines, projectWith } from "./project.mjs";

const OLD = lines(400);
const NEW = OLD.replace("line 200\n", "agent\n");
/** Longer than a file system's clock tick. */
const TICK = 20;

for (const [tool, duration] of [
  ["write", 60_000],
  ["write", undefined],
  ["shell", undefined],
]) {
  test(`a file seen in the middle of a ${tool} call's write has no such version (${duration} ms)`, async (t) => {
    const project = projectWith(t, { f: OLD });
    const host = project.host({ resident: true });
    await host.beginTurn("one", "edit");
    const end = await host.beginCall("one", { kind: tool, path: "f" });
    for (const part of ["", NEW.slice(0, 1024)]) {
      project.write({ f: part });
      await sleep(100);
      await host.workspace.catchUp();
    }
    project.write({ f: NEW });
    await end(duration);
    await host.endTurn("one");
    assert.equal((await host.review.history({ path: "f" })).length, 1);
    assert.equal((await host.undo(1)).verdict, "done");
    assert.equal(project.read("f"), OLD);
  });
}

test("a look at the log during a permission prompt gives the edit to no other session", async (t) => {
  const project = projectWith(t, { f: "1\n" });
  const host = project.host();
  await host.beginTurn("edits", "edit");
  await host.beginTurn("tests", "test");
  const endEdit = await host.beginCall("edits", { kind: "write", path: "f" });
  project.log();
  const endTests = await host.beginCall("tests", { kind: "shell" });
  project.write({ f: "2\n" });
  await endTests();
  await endEdit(60_000);
  assert.deepEqual(project.log().map(filesOf), [["modified f"], []]);
  assert.equal((await host.undo(1)).verdict, "done");
});

for (const commits of [1, 2]) {
  test(`the user's work survives a bare undo after a stash, ${commits} commits and a pop`, async (t) => {
    const project = projectWith(t, { a: lines(30) });
    project.commitAll();
    const host = project.host();
    project.write({ a: lines(30).replace("line 2\n", "mine\n") });
    const fixes = [10, 20]
      .slice(0, commits)
      .map((line) => `sed -i.bak ${line}s/.*/agent/ a; rm a.bak; git commit -qam fix`);
    await project.turn(host, "git stash -q", ...fixes, "git stash pop -q");
    project.cli(["undo"]);
    assert.match(project.read("a"), /^mine$/m);
    project.cli(["undo", "1"]);
    assert.equal(project.read("a"), lines(30).replace("line 2\n", "mine\n"));
  });
}

test("a line that was added and taken out again leaves nothing of a commit pending", async (t) => {
  const project = projectWith(t, { a: lines(30) });
  project.commitAll();
  const host = project.host();
  const fixed = lines(30).replace("line 5\n", "fix\n");
  for (const text of [`${fixed}debug\n`, fixed, `more\n${fixed}`])
    await host.shellTurn(() => project.write({ a: text }));
  project.shell("git commit -qam fix");
  assert.equal((await host.review.changes({ scope: { kind: "pending" } })).files, 0);
});

/** Two agents in one folder, whose host reports each turn once it is over. */
async function reportedAgents(project) {
  const host = project.host({ resident: true });
  await host.workspace.capture();
  const begin = async (session) => {
    const [startedAt, calls] = [Date.now(), []];
    await host.workspace.expectTurn(session);
    await sleep(TICK);
    return {
      async call(record, content) {
        const call = {
          key: `${calls.length}`,
          tool: "tool",
          reach: "named",
          records: [record],
          startedAt: Date.now(),
        };
        project.write({ [record.path]: content });
        calls.push({ ...call, endedAt: Date.now() });
        await sleep(TICK);
      },
      end: async () =>
        (
          await host.workspace.reportTurn({
            agent: "test",
            session,
            key: "1",
            startedAt,
            endedAt: Date.now(),
            calls,
          })
        ).turn,
    };
  };
  return { host, one: await begin("one"), two: await begin("two") };
}

const REPLACE = { kind: "replace", path: "f", before: "line 200\n", after: "agent\n" };

test("keeping one reported turn leaves another's edits to it", async (t) => {
  const project = projectWith(t, { f: OLD });
  const { host, one, two } = await reportedAgents(project);
  await two.call(REPLACE, NEW);
  await host.review.keep({ scope: { kind: "turn", turn: await one.end() } });
  const { changes } = await host.review.changes({ scope: { kind: "turn", turn: await two.end() } });
  assert.deepEqual(
    changes.map(({ path, author, status }) => [path, author, status]),
    [["f", "agent", "pending"]],
  );
});

for (const isSeenBetween of [false, true]) {
  test(`a whole-file write does not claim the edit just before it (seen apart: ${isSeenBetween})`, async (t) => {
    const project = projectWith(t, { f: OLD });
    const { host, one, two } = await reportedAgents(project);
    await two.call(REPLACE, NEW);
    if (isSeenBetween) await host.workspace.expectTurn("three").then(() => host.workspace.dropTurn("three"));
    await one.call({ kind: "write", path: "f", content: `first\n${NEW}` }, `first\n${NEW}`);
    const turn = await one.end();
    assert.equal((await host.undo(turn, { dryRun: true })).verdict, "refused");
    await two.end();
    assert.equal((await host.undo(turn)).verdict, "done");
    assert.equal(project.read("f"), NEW);
  });
}

for (const [stage, part] of Object.entries({ emptied: "", "half written": "a\nb\nc" })) {
  test(`a save that is seen ${stage} keeps no older turn from coming out in its place`, async (t) => {
    const text = (words) => `${words.replaceAll(" ", "\n")}\n`;
    const project = projectWith(t, { file: text("a b c d e f g h i j k l m n o p") });
    const host = project.host();
    const turn = await host.shellTurn(() =>
      project.write({ file: text("a b c d E f g h i j k l m new n o p") }),
    );
    await host.shellTurn(() => project.write({ file: text("a b c d EE f g h i j k l m new n o p") }));
    project.write({ file: part });
    await host.workspace.catchUp();
    project.write({ file: text("a b c d EE f g h i j k l m new n o mine") });
    await host.review.undo({ scope: { kind: "turn", turn }, force: true });
    assert.equal(project.read("file"), text("a b c d e f g h i j k l m n o mine"));
  });
}
