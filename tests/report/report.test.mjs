import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { plainGit } from "../support/git.mjs";
import { seeded } from "../support/random.mjs";
import { scratch } from "../support/scratch.mjs";

const LINES = "one\ntwo\nthree\nfour\nfive\nsix\nseven\neight\nnine\n";
/** Longer than a file system's clock tick. */
const TICK = 20;
/** Longer than the time by which a host may be late in dating a call. */
const THINK = 300;
const replace = (path, before, after) => ({ kind: "replace", path, before, after });

/** A host that tells of a turn only afterwards. With `captured`, the tree is read before anything happens. */
async function reporting(t, files, { captured = true } = {}) {
  const project = scratch(t, files);
  const host = project.host({ resident: true });
  const { workspace, review } = host;
  if (captured) await workspace.capture();
  const change = (path, before, after) =>
    project.write({ [path]: project.read(path).replace(before, after) });

  async function begin({ session = "one", late = false } = {}) {
    await sleep(TICK);
    const startedAt = Date.now();
    const calls = [];
    if (!late) await workspace.expectTurn(session);
    await sleep(TICK);
    const turn = {
      announce: () => workspace.expectTurn(session),
      async call(reach, records, work) {
        const call = { key: randomUUID(), tool: reach, reach, records, startedAt: Date.now() };
        await work();
        calls.push({ ...call, endedAt: Date.now() });
        await sleep(TICK);
      },
      edit: (path, before, after) =>
        turn.call("named", [replace(path, before, after)], () => change(path, before, after)),
      shell: (work) => turn.call("anywhere", [], work),
      end: (more) =>
        workspace
          .reportTurn({
            agent: "test",
            session,
            key: randomUUID(),
            startedAt,
            endedAt: Date.now(),
            calls,
            ...more,
          })
          .then(({ turn }) => turn),
    };
    return turn;
  }

  async function changes(turn) {
    const set = await review.changes({ scope: { kind: "turn", turn } });
    const text = ({ path, author, doubt, content, added, removed }) =>
      `${path} ${doubt ?? author} ${content === "text" ? "" : `${content} `}+${added}-${removed}`;
    return set.changes.map(text);
  }
  return { ...project, ...host, begin, change, changes };
}

test("snapshots give the changes of file tools and commands, and undo restores every byte", async (t) => {
  const p = await reporting(t, { "a.txt": LINES, "crlf.txt": "a\r\nb\r\n", "old/x.bin": "\0\x01" });
  const before = p.snapshot();
  const turn = await p.begin();
  await turn.edit("a.txt", "two", "2");
  await turn.edit("a.txt", "nine", "9");
  await turn.call("named", [replace("crlf.txt", "a\nb", "a\nB")], () => p.change("crlf.txt", "b", "B"));
  await turn.call("named", [{ kind: "write", path: "new/n.txt", content: "n\n" }], () =>
    p.write({ "new/n.txt": "n\n" }),
  );
  await turn.shell(() => rmSync(p.at("old"), { recursive: true }));
  assert.deepEqual(await p.changes(await turn.end()), [
    "a.txt agent +2-2",
    "crlf.txt agent +1-1",
    "new/n.txt agent +1-0",
    "old/x.bin agent binary +0-0",
  ]);
  assert.equal((await p.undo(1)).verdict, "done");
  assert.deepEqual(p.snapshot(), before);
});

for (const start of ["on time", "late", "never"]) {
  test(`a hand edit between turns is never the agent's, when the start is announced ${start}`, async (t) => {
    const p = await reporting(t, {
      "edited.txt": LINES,
      "other.txt": LINES,
      "written.txt": LINES,
      "sed.txt": LINES,
    });
    for (const path of ["edited.txt", "other.txt", "written.txt", "sed.txt"]) p.change(path, "one", "mine");
    const turn = await p.begin({ late: start !== "on time" });
    await turn.edit("edited.txt", "two", "2");
    await turn.call("named", [{ kind: "write", path: "written.txt", content: "w\n" }], () =>
      p.write({ "written.txt": "w\n" }),
    );
    await sleep(THINK);
    await turn.shell(() => p.change("sed.txt", "nine", "9"));
    if (start === "late") await turn.announce();
    assert.deepEqual(
      await p.changes(await turn.end()),
      start === "on time"
        ? ["edited.txt agent +1-1", "sed.txt agent +1-1", "written.txt agent +1-9"]
        : ["edited.txt agent +1-1", "sed.txt unannounced +2-2", "written.txt unannounced +1-9"],
    );
    await p.undo(1, { partial: true });
    for (const path of ["edited.txt", "other.txt"]) assert.equal(p.read(path), LINES.replace("one", "mine"));
    assert.match(p.read("sed.txt"), /^mine/);
  });
}

test("what no call explains is uncertain, even in a file that the agent edited too", async (t) => {
  const p = await reporting(t, { "a.txt": LINES, "b.txt": LINES, "c.txt": LINES });
  const turn = await p.begin();
  await turn.edit("a.txt", "two", "2");
  await turn.edit("c.txt", "two", "2");
  p.change("a.txt", "nine", "typed");
  p.change("b.txt", "nine", "typed");
  p.change("c.txt", "2", "formatted");
  await sleep(TICK);
  assert.deepEqual((await p.changes(await turn.end())).sort(), [
    "a.txt agent +1-1",
    "a.txt unexplained +1-1",
    "b.txt unexplained +1-1",
    "c.txt agent +1-1",
    "c.txt unexplained +1-1",
  ]);
  assert.equal((await p.undo(1)).verdict, "refused");
  await p.undo(1, { partial: true });
  assert.equal(p.read("a.txt"), LINES.replace("nine", "typed"));
});

test("a change made after the turn ended, but before its report, stays outside", async (t) => {
  const p = await reporting(t, { "a.txt": LINES, "b.txt": LINES });
  const turn = await p.begin();
  await turn.edit("a.txt", "two", "2");
  const endedAt = Date.now();
  await sleep(TICK);
  for (const path of ["a.txt", "b.txt"]) p.change(path, "nine", "mine");
  assert.deepEqual(await p.changes(await turn.end({ endedAt })), ["a.txt agent +1-1"]);
  assert.equal((await p.undo(1)).verdict, "done");
  assert.equal(p.read("a.txt"), LINES.replace("nine", "mine"));
});

test("a look in the middle of a turn parts a hand edit from a later command's", async (t) => {
  const p = await reporting(t, { "a.txt": LINES });
  const turn = await p.begin();
  p.change("a.txt", "one", "mine");
  while (!(await p.review.history({ path: "a.txt" })).length) await sleep(50);
  await sleep(THINK);
  await turn.shell(() => p.change("a.txt", "nine", "9"));
  assert.deepEqual(await p.changes(await turn.end()), ["a.txt unexplained +1-1", "a.txt agent +1-1"]);
});

test("two agents in one folder each get their own changes, whichever reports first", async (t) => {
  const p = await reporting(t, { "a.txt": LINES, "both.txt": LINES });
  const [one, two] = [await p.begin(), await p.begin({ session: "two" })];
  await one.shell(async () => {
    p.write({ "built.txt": "x\n" });
    await two.edit("a.txt", "two", "2");
  });
  await one.edit("both.txt", "one", "1");
  await two.edit("both.txt", "nine", "9");
  assert.ok((await p.changes(await one.end())).includes("built.txt overlap +1-0"));
  assert.deepEqual(await p.changes(await two.end()), ["a.txt agent +1-1", "both.txt agent +1-1"]);
  assert.deepEqual(await p.changes(1), ["both.txt agent +1-1", "built.txt agent +1-0"]);
  assert.deepEqual(
    (await p.review.log({})).map(({ files }) => files.length),
    [2, 2],
  );
});

test("a change during the commands of two agents is listed under both, in doubt", async (t) => {
  const p = await reporting(t, {});
  const [one, two] = [await p.begin(), await p.begin({ session: "two" })];
  await one.shell(() => two.shell(() => p.write({ "x.txt": "x\n" })));
  for (const turn of [await one.end(), await two.end()])
    assert.deepEqual(await p.changes(turn), ["x.txt overlap +1-0"]);
});

test("what another agent's subagent may have written is not a command's", async (t) => {
  const p = await reporting(t, {});
  const [one, two] = [await p.begin(), await p.begin({ session: "two" })];
  await one.shell(() => two.call("nowhere", [], () => p.write({ "x.txt": "x\n" })));
  await one.end();
  await two.end();
  assert.deepEqual(await p.changes(1), ["x.txt overlap +1-0"]);
});

test("in seeded runs, undoing all that is the agent's takes no line written between turns", async (t) => {
  for (const seed of [1, 2, 3]) {
    const { below, pick } = seeded(seed);
    const paths = ["a.txt", "b.txt"];
    const text = Array.from({ length: 60 }, (_, index) => `<${index}>\n`).join("");
    const p = await reporting(t, Object.fromEntries(paths.map((path) => [path, text])));
    const mine = [];
    const spot = () => `<${below(60)}>`;
    for (let number = 1; number <= 8; number++) {
      const [path, place] = [pick(paths), spot()];
      p.change(path, place, `${place}\nmine ${number}`);
      mine.push([path, `mine ${number}\n`]);
      const start = pick(["on time", "late", "never"]);
      const turn = await p.begin({ late: start !== "on time" });
      for (let step = 0; step < 3; step++) {
        const [path, place] = [pick(paths), spot()];
        const work = () => p.change(path, place, `${place}\nagent`);
        await pick([
          () => turn.edit(path, place, `${place}\nagent`),
          () => turn.shell(work),
          () => turn.call("named", [{ kind: "touch", path }], work),
        ])();
        if (start === "late" && step === 1) await turn.announce();
      }
      await turn.end();
    }
    const agentLines = () => paths.map(p.read).join("").split("agent").length - 1;
    for (let number = 8; number > 0; number--) await p.undo(number, { partial: true });
    for (const [path, line] of mine) assert.ok(p.read(path).includes(line), `seed ${seed}: ${line}`);
    assert.ok(agentLines() < 24, `seed ${seed}: nothing was undone`);
  }
});

test("a command that switched branch is in doubt", async (t) => {
  const p = await reporting(t, { "a.txt": "main\n" });
  const git = (line) =>
    plainGit(p.root, ["-c", "user.name=t", "-c", "user.email=t@example.com", ...line.split(" ")]);
  for (const line of ["init -b main", "add .", "commit -m one", "checkout -b side"]) git(line);
  p.write({ "a.txt": "side\n" });
  git("commit -am two");
  const turn = await p.begin();
  await turn.shell(() => git("checkout main"));
  assert.deepEqual(await p.changes(await turn.end()), ["a.txt branchMoved +1-1"]);
});

test("with no snapshot, records are taken back to a net change, or else stay excerpts", async (t) => {
  const files = {
    "net.txt": LINES,
    "back.txt": LINES,
    "twice.txt": "x\ny\n",
    "over.txt": LINES,
    "cut.txt": LINES,
  };
  const p = await reporting(t, files, { captured: false });
  const turn = await p.begin({ late: true });
  await turn.edit("net.txt", "two", "2");
  const diff = "@@\n-2\n+II\n three\n";
  await turn.call("named", [{ kind: "patch", path: "net.txt", diff }], () => p.change("net.txt", "2", "II"));
  await turn.edit("back.txt", "two", "2");
  await turn.edit("back.txt", "2", "two");
  await turn.edit("twice.txt", "x\n", "y\n");
  await turn.call("named", [{ kind: "write", path: "over.txt", content: "w\n" }], () =>
    p.write({ "over.txt": "w\n" }),
  );
  await turn.call("named", [{ kind: "touch", path: "cut.txt" }], () => p.write({ "cut.txt": "c\n" }));
  assert.deepEqual(await p.changes(await turn.end()), [
    "cut.txt agent uncaptured +0-0",
    "net.txt agent +1-1",
    "over.txt agent uncaptured +0-0",
    "twice.txt agent fragment +1-1",
  ]);
  await p.undo(1, { force: true, uncertain: true, partial: true });
  assert.deepEqual(Object.keys(files).map(p.read), [LINES, LINES, "y\ny\n", "w\n", "c\n"]);
});

test("an incomplete report says so, and rebuilds nothing from its records", async (t) => {
  const p = await reporting(t, { "a.txt": LINES }, { captured: false });
  const turn = await p.begin({ late: true });
  await turn.edit("a.txt", "two", "2");
  await turn.shell(() => {});
  assert.deepEqual(await p.changes(await turn.end({ incomplete: true })), ["a.txt agent fragment +1-1"]);
  const [{ gaps, undoable }] = await p.review.log({});
  assert.deepEqual({ gaps, undoable }, { gaps: ["captureUnfinished", "reportIncomplete"], undoable: false });
});

test("a hand edit to a file out of view stays the user's in the next turn", async (t) => {
  const p = await reporting(t, { ".gitignore": "out/\n", "out/a.txt": LINES });
  const first = await p.begin();
  await first.edit("out/a.txt", "two", "2");
  assert.deepEqual(await p.changes(await first.end()), ["out/a.txt agent +1-1"]);
  p.change("out/a.txt", "five", "mine");
  const second = await p.begin();
  await second.edit("out/a.txt", "nine", "9");
  assert.deepEqual(await p.changes(await second.end()), ["out/a.txt agent +1-1"]);
  await p.undo(2);
  assert.equal(p.read("out/a.txt"), LINES.replace("two", "2").replace("five", "mine"));
});

test("the agent's own diff of the turn is the evidence, unless the records are asked for", async (t) => {
  const turnDiff =
    'diff --git "a/\\346\\226\\207.txt" "b/\\346\\226\\207.txt"\n--- "a/\\346\\226\\207.txt"\n+++ "b/\\346\\226\\207.txt"\n@@ -1 +1 @@\n-a\n+b\n';
  for (const [more, author] of [
    [{ turnDiff }, "agent"],
    [{ turnDiff, evidence: "edits" }, "unexplained"],
    [{ evidence: "native" }, "unexplained"],
  ]) {
    const p = await reporting(t, { "文.txt": "a\n" });
    const turn = await p.begin();
    await turn.call("nowhere", [], () => p.write({ "文.txt": "b\n" }));
    assert.deepEqual(await p.changes(await turn.end(more)), [`文.txt ${author} +1-1`]);
    assert.equal((await p.review.log({}))[0].gaps.length, more.turnDiff ? 0 : 1);
  }
});

test("a turn is not recorded twice: not after its hooks, nor by a repeated report", async (t) => {
  const p = await reporting(t, {});
  const turn = await p.begin();
  await turn.shell(() => p.shellTurn(() => p.write({ "a.txt": "a\n" }), "hooks"));
  assert.equal(await turn.end({ alias: "hooks" }), 1);
  const next = await p.begin();
  assert.deepEqual([await next.end({ key: "k" }), await next.end({ key: "k" })], [2, 2]);
  assert.deepEqual(
    p.log().map(({ files }) => files.length),
    [1, 0],
  );
});

test("a save from the editor keeps the file's own line ends, and no turn claims it", async (t) => {
  const p = await reporting(t, { "a.txt": "\ufeffa\r\nb\nc\r\nd" });
  const { editor } = p.workspace;
  const { text, version } = editor.open("a.txt");
  assert.equal(text, "a\nb\nc\nd");
  const turn = await p.begin();
  await turn.shell(() => editor.save("a.txt", version, "a\nb\nnew\nc\nD"));
  assert.equal(p.read("a.txt"), "\ufeffa\r\nb\nnew\r\nc\r\nD");
  assert.deepEqual(await p.changes(await turn.end()), []);
  assert.deepEqual(await editor.save("a.txt", version, "stale"), { kind: "refused", reason: "changed" });
  assert.deepEqual(
    (await p.review.history({ path: "a.txt" })).map(({ author }) => author),
    ["outside"],
  );
});

test("the editor takes only small UTF-8 files inside the workspace", async (t) => {
  const p = await reporting(t, {
    gbk: Buffer.from([0xd6, 0xd0]),
    nul: "\0",
    big: "x".repeat(2 ** 20 + 1),
    ".git/config": "",
    ok: "",
  });
  writeFileSync(join(p.folder, "beside"), "x");
  symlinkSync(join(p.folder, "beside"), p.at("link"));
  const { editor } = p.workspace;
  const reasons = {
    gbk: "notText",
    nul: "notText",
    big: "tooLarge",
    none: "missing",
    link: "outside",
    "../beside": "outside",
    ".git/config": "outside",
  };
  for (const [path, reason] of Object.entries(reasons)) {
    assert.equal(editor.open(path).reason, reason, path);
    assert.equal((await editor.save(path, "", "x")).reason, reason, path);
  }
  assert.equal(
    (await editor.save("ok", editor.open("ok").version, "x".repeat(2 ** 20 + 1))).reason,
    "tooLarge",
  );
  assert.equal(p.read("ok"), "");
});

test("a change that was taken out by hand before its turn was reported is not pending", async (t) => {
  const p = await reporting(t, { "a.txt": LINES });
  const turn = await p.begin();
  await turn.edit("a.txt", "two", "TWO");
  const endedAt = Date.now();
  await p.workspace.beforeUserSave("a.txt");
  await sleep(THINK);
  p.change("a.txt", "TWO", "two");
  await p.workspace.beforeUserSave("a.txt");
  await p.review.status();
  const { changes } = await p.review.changes({ scope: { kind: "turn", turn: await turn.end({ endedAt }) } });
  assert.deepEqual(
    changes.map(({ author, status }) => [author, status]),
    [["agent", "undone"]],
  );
});
