import assert from "node:assert/strict";
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { plainGit } from "../../support/git.mjs";
import { startPaseo } from "./driver/daemon.mjs";

const LINES = "one\ntwo\nthree\nfour\nfive\nsix\nseven\neight\nnine\n";
const undo = (agent, turn, options) => agent.ask("undo", { scope: { kind: "turn", turn }, ...options });

async function filesOf(agent, turn) {
  const [{ files }] = await agent.ask("log", { turn });
  const remark = ({ doubt, content }) => [doubt, content !== "text" && content].filter(Boolean);
  return files.map((file) =>
    [file.kind, file.path, `+${file.added}-${file.removed}`, ...remark(file)].join(" "),
  );
}

async function chooseSource(paseo, providers) {
  const { revision, values } = await paseo.rpc("settings.read");
  await paseo.rpc("settings.save", { revision, values: { ...values, providers } });
}

for (const later of [false, true]) {
  test(`a turn gets a card, and is undone and redone, on the API of ${later ? "0.14" : "0.8"}`, async (t) => {
    const paseo = await startPaseo(t, { "a.txt": LINES, "over.txt": "old\n" }, { later });
    const agent = paseo.agent();
    await agent.open();
    const before = paseo.snapshot();
    await agent.turn("Only talk", () => {});
    await agent.turn("Change things", async (turn) => {
      await turn.edit("a.txt", "two\n", "");
      await turn.write("over.txt", "new\n");
      await turn.write("src/empty.txt", "");
    });
    const after = paseo.snapshot();
    assert.deepEqual(agent.cards(), [{ turn: 2 }]);
    assert.deepEqual(await filesOf(agent, 2), [
      "modified a.txt +0-1",
      "modified over.txt +1-1",
      "created src/empty.txt +0-0 unchanged",
    ]);
    assert.deepEqual(
      paseo.log().map(({ prompt, agent }) => `${agent}: ${prompt}`),
      ["claude: Only talk", "claude: Change things"],
    );
    await undo(agent, 2);
    assert.deepEqual(paseo.snapshot(), before);
    await agent.ask("redo");
    assert.deepEqual(paseo.snapshot(), after);
    assert.deepEqual(paseo.logs, []);
  });
}

test("a turn of shell commands alone is recorded, and its undo merges with a later hand edit", async (t) => {
  const paseo = await startPaseo(t, { "a.txt": LINES, "gone.txt": "g\n", "from.txt": LINES.toUpperCase() });
  const agent = paseo.agent();
  await agent.turn("Tidy", (turn) =>
    turn.shell("sed s/two/2/ a.txt > t && mv t a.txt && rm gone.txt && mv from.txt to.txt"),
  );
  assert.deepEqual(await filesOf(agent, 1), [
    "modified a.txt +1-1",
    "deleted gone.txt +0-1",
    "renamed to.txt +0-0 unchanged",
  ]);
  paseo.write({ "a.txt": `${paseo.read("a.txt")}mine\n` });
  assert.equal((await undo(agent, 1)).verdict, "done");
  assert.deepEqual(["a.txt", "gone.txt", "to.txt"].map(paseo.read), [`${LINES}mine\n`, "g\n", undefined]);
});

test("a late start loses no edit, and gives the agent no hand edit from between turns", async (t) => {
  const paseo = await startPaseo(t, { "a.txt": LINES, "b.txt": LINES });
  const agent = paseo.agent();
  await agent.turn("First", () => {});
  const mine = LINES.replace("one", "mine");
  paseo.write({ "a.txt": mine, "b.txt": mine });
  const turn = await agent.begin("Second", { late: true });
  await turn.edit("a.txt", "two", "2");
  await turn.announce();
  await turn.edit("a.txt", "nine", "9");
  await turn.end();
  assert.deepEqual(await filesOf(agent, 2), ["modified a.txt +2-2"]);
  await undo(agent, 2);
  assert.deepEqual(["a.txt", "b.txt"].map(paseo.read), [mine, mine]);
});

test("a start that comes after its turn's end leaves no turn open", async (t) => {
  const paseo = await startPaseo(t, { "a.txt": LINES });
  const [agent, other] = [paseo.agent(), paseo.agent()];
  await agent.turn("First", () => {});
  const turn = await agent.begin("Second", { late: true });
  await turn.edit("a.txt", "two", "2");
  await turn.end();
  await turn.announce();
  await other.turn("Third", (turn) => turn.shell("echo x > x.txt"));
  assert.deepEqual(
    [await filesOf(agent, 2), await filesOf(agent, 3)],
    [["modified a.txt +1-1"], ["created x.txt +1-0"]],
  );
});

test("turns stay apart when their id is reused or missing", async (t) => {
  const paseo = await startPaseo(t, { "a.txt": LINES });
  const agent = paseo.agent({ provider: "codex" });
  await agent.turn("one", (turn) => turn.shell("echo 1 > one.txt"));
  await agent.reopen();
  await agent.turn("two", (turn) => turn.shell("echo 2 > two.txt"));
  await agent.turn("three", (turn) => turn.shell("echo 3 > three.txt"), { turnId: "codex-turn-1" });
  for (const word of ["four", "five"])
    await agent.turn(word, (turn) => turn.edit("a.txt", word, "x"), { turnId: null });
  const told = (await agent.ask("log")).map(({ prompt, steps, files }) =>
    [prompt, steps, ...files.flatMap(({ path, doubt }) => [path, doubt ?? []].flat())].join(" "),
  );
  assert.deepEqual(told, [
    "one 1 one.txt",
    "two 1 two.txt",
    "three 1 three.txt",
    "four 1 a.txt",
    "five 1 a.txt",
  ]);
});

/** One patch of three files, of which Paseo's row has the first. Codex's log gets them all, if it has a home. */
function patchThree(paseo, agent, turn, folder, codexHome) {
  const diff = "@@ -1,3 +1,3 @@\n one\n-two\n+2\n three\n";
  const [a, b, c] = ["a", "b", "c"].map((name) => `${folder}${name}.txt`);
  const changes = {
    [paseo.at(a)]: { type: "update", unified_diff: diff, move_path: null },
    [paseo.at(b)]: { type: "update", unified_diff: diff, move_path: null },
    [paseo.at(c)]: { type: "delete", content: "c\r\n" },
  };
  const apply = () => {
    paseo.write({ [a]: LINES.replace("two", "2"), [b]: LINES.replace("two", "2") });
    rmSync(paseo.at(c));
    if (!codexHome) return;
    const item = { type: "FileChange", id: "call_1", changes, status: "completed" };
    const row = {
      timestamp: new Date().toISOString(),
      type: "event_msg",
      payload: { type: "item_completed", item },
    };
    const day = join(codexHome, "sessions/2026/01/02");
    mkdirSync(day, { recursive: true });
    writeFileSync(
      join(day, `rollout-2026-01-02T03-04-05-${agent.persistence.sessionId}.jsonl`),
      `{"cut\n${JSON.stringify(row)}\n`,
    );
  };
  return turn.call("apply_patch", { type: "edit", filePath: a, unifiedDiff: diff }, apply, "call_1");
}

const threeFiles = (folder) => ({
  [`${folder}a.txt`]: LINES,
  [`${folder}b.txt`]: LINES,
  [`${folder}c.txt`]: "c\r\n",
});
const threeChanges = (folder) => [
  `modified ${folder}a.txt +1-1`,
  `modified ${folder}b.txt +1-1`,
  `deleted ${folder}c.txt +0-1`,
];

test("snapshots give every file of a Codex patch, though Paseo keeps only the first", async (t) => {
  const paseo = await startPaseo(t, threeFiles(""));
  const agent = paseo.agent({ provider: "codex" });
  await agent.turn("Patch", (turn) => patchThree(paseo, agent, turn, ""));
  assert.deepEqual(await filesOf(agent, 1), threeChanges(""));
});

test("where no snapshot serves, Codex's log under the provider's own home completes the patch", async (t) => {
  const paseo = await startPaseo(t, { ".gitignore": "out/\n", ...threeFiles("out/") });
  const home = join(paseo.folder, "work-codex");
  Object.assign(paseo.providers, {
    codex: { env: { CODEX_HOME: join(paseo.folder, "elsewhere") } },
    work: { extends: "codex", env: { CODEX_HOME: home } },
    fast: { extends: "work" },
  });
  const agent = paseo.agent({ provider: "fast" });
  const before = paseo.snapshot();
  await agent.turn("Patch", (turn) => patchThree(paseo, agent, turn, "out/", home));
  assert.deepEqual(await filesOf(agent, 1), threeChanges("out/"));
  await undo(agent, 1);
  assert.deepEqual(paseo.snapshot(), before);
});

test("a truncated diff does no harm where there is a snapshot, and gives no counts or undo where there is none", async (t) => {
  const [before, after] = ["old", "new"].map((word) => `${word} line\n`.repeat(2000));
  const paseo = await startPaseo(t, {
    ".gitignore": "target/\n",
    "long.txt": before,
    "target/long.txt": before,
  });
  const agent = paseo.agent({ provider: "codex" });
  await agent.turn("Rewrite", async (turn) => {
    const unifiedDiff = `@@ -1,2000 +1,2000 @@\n${"-old line\n".repeat(2000)}${"+new line\n".repeat(2000)}`;
    for (const filePath of ["long.txt", "target/long.txt"])
      await turn.call("apply_patch", { type: "edit", filePath, unifiedDiff }, () =>
        paseo.write({ [filePath]: after }),
      );
  });
  assert.deepEqual(await filesOf(agent, 1), [
    "modified long.txt +2000-2000",
    "modified target/long.txt +0-0 uncaptured",
  ]);
  await undo(agent, 1, { force: true, partial: true });
  assert.deepEqual(["long.txt", "target/long.txt"].map(paseo.read), [before, after]);
});

test("each source is followed, with a Chinese path as git quotes it", async (t) => {
  const paseo = await startPaseo(t, { "文档/说明.md": "0\n" });
  plainGit(paseo.root, ["init"]);
  const agent = paseo.agent({ provider: "codex" });
  async function turnWith(source, passesDiff) {
    await chooseSource(paseo, { codex: source });
    plainGit(paseo.root, ["add", "."]);
    const turn = await agent.begin(source);
    // No row tells of this, so only the native diff can explain it.
    paseo.write({ "文档/说明.md": `${Date.now()}\n` });
    const nativeDiff = plainGit(paseo.root, ["diff"]).stdout.toString();
    assert.match(nativeDiff, /"a\/\\346/);
    await turn.end(passesDiff && { nativeDiff });
    const [{ files, gaps }] = await agent.ask("log", { limit: 1 });
    const { signals } = await paseo.rpc("settings.read");
    assert.equal(signals.codex.seen, passesDiff);
    return [...files.flatMap(({ path, doubt }) => [path, doubt ?? "agent"]), ...gaps].join(" ");
  }
  assert.equal(await turnWith("auto", true), "文档/说明.md agent");
  assert.equal(await turnWith("auto", false), "文档/说明.md unexplained");
  assert.equal(await turnWith("edits", true), "文档/说明.md unexplained");
  assert.equal(await turnWith("native", true), "文档/说明.md agent");
  assert.equal(await turnWith("native", false), "文档/说明.md unexplained reportIncomplete");
});

test("a reload in the middle of a turn loses nothing", async (t) => {
  const paseo = await startPaseo(t, { "a.txt": LINES });
  const agent = paseo.agent();
  await chooseSource(paseo, { claude: "auto" });
  await agent.turn("Build", async (turn) => {
    await turn.edit("a.txt", "two", "2");
    await paseo.reload();
    await turn.shell("echo x > x.txt");
  });
  await paseo.reload();
  assert.deepEqual(await filesOf(agent, 1), ["modified a.txt +1-1", "created x.txt +1-0"]);
  assert.deepEqual((await paseo.rpc("settings.read")).values.providers, { claude: "auto" });
  assert.equal((await undo(agent, 1)).verdict, "done");
});

test("a missing page marks the turn incomplete, and what it held uncertain", async (t) => {
  const paseo = await startPaseo(t, { "a.txt": LINES, "b.txt": LINES });
  const agent = paseo.agent();
  await agent.turn("Edit", async (turn) => {
    await turn.edit("a.txt", "two", "2");
    for (let count = 0; count < 5; count++) turn.add({ type: "reasoning" });
    await turn.edit("b.txt", "two", "2");
    agent.lostBefore = 4;
  });
  assert.deepEqual(await filesOf(agent, 1), ["modified a.txt +1-1 unexplained", "modified b.txt +1-1"]);
  assert.deepEqual((await agent.ask("log"))[0].gaps, ["reportIncomplete"]);
  assert.equal((await undo(agent, 1)).verdict, "refused");
});

test("what the user saves while a command waits for permission is not that command's", async (t) => {
  const paseo = await startPaseo(t, {});
  const agent = paseo.agent();
  await agent.turn("Run", (turn) =>
    turn.call("Bash", { type: "shell", command: "make" }, async () => {
      paseo.write({ "mine.txt": "m\n" });
      await sleep(300);
      await turn.permit();
      paseo.write({ "made.txt": "m\n" });
    }),
  );
  assert.deepEqual(await filesOf(agent, 1), ["created made.txt +1-0", "created mine.txt +1-0 unexplained"]);
});

test("a cancelled turn keeps what its unfinished command changed", async (t) => {
  const paseo = await startPaseo(t, {});
  const agent = paseo.agent();
  const turn = await agent.begin("Run");
  turn.add({
    type: "tool_call",
    callId: "1",
    name: "Bash",
    status: "running",
    detail: { type: "shell", command: "make" },
  });
  paseo.write({ "half.txt": "h\n" });
  await turn.end({ outcome: { kind: "canceled", reason: "user" } });
  assert.deepEqual(await filesOf(agent, 1), ["created half.txt +1-0"]);
  assert.equal((await agent.ask("log"))[0].interrupted, true);
});

test("a turn that the agent's own hooks recorded is shown, not counted again", async (t) => {
  const paseo = await startPaseo(t, {});
  const agent = paseo.agent();
  const { sessionId } = agent.persistence;
  const hook = (hook_event_name, more) =>
    paseo.cli(["hook", "claude-code"], {
      input: JSON.stringify({ hook_event_name, session_id: sessionId, cwd: paseo.root, ...more }),
    });
  const tool = { tool_name: "Bash", tool_use_id: "1", tool_input: { command: "make" } };
  await agent.turn("Run", async (turn) => {
    hook("UserPromptSubmit", { prompt: "Run" });
    hook("PreToolUse", tool);
    await turn.shell("echo x > x.txt && sleep 0.7");
    hook("PostToolUse", tool);
    hook("Stop");
  });
  assert.deepEqual(
    paseo.log().map(({ session }) => session),
    [sessionId],
  );
  assert.deepEqual(agent.cards(), [{ turn: 1 }]);
  assert.deepEqual(await filesOf(agent, 1), ["created x.txt +1-0"]);
  const { sessions, hasHooks } = await paseo.rpc("agent.describe", { agentId: agent.id });
  assert.deepEqual([sessions, hasHooks], [[agent.id, sessionId], true]);

  await undo(agent, 1);
  assert.match(hook("UserPromptSubmit", { prompt: "Next" }).stdout, /The user undid.*x\.txt/s);
});

test("undo warns of an agent running in the folder, above it or below it, but not beside it", async (t) => {
  const paseo = await startPaseo(t, { "sub/a.txt": LINES });
  const agent = paseo.agent();
  await agent.turn("Edit", (turn) => turn.edit("sub/a.txt", "two", "2"));
  const warns = async (cwd) => {
    const other = Object.assign(paseo.agent({ cwd }), { status: "running" });
    const { running } = await undo(agent, 1, { dryRun: true });
    other.status = "idle";
    return running.length > 0;
  };
  for (const cwd of [paseo.root, paseo.folder, paseo.at("sub")]) assert.equal(await warns(cwd), true, cwd);
  assert.equal(await warns(`${paseo.root}-2`), false);
});

test("an archived worktree keeps its history, and its files open in the main repository", async (t) => {
  const paseo = await startPaseo(t, { "a.txt": LINES });
  const agent = paseo.agent();
  await agent.turn("Edit", (turn) => turn.edit("a.txt", "two", "2"));
  const source = { agentId: agent.id, path: "a.txt" };
  const earlier = await paseo.rpc("source.open", source);
  const mainRepoRoot = join(paseo.folder, "main");
  renameSync(paseo.root, mainRepoRoot);
  await paseo.reload();
  assert.equal((await paseo.rpc("source.open", source)).file.reason, "missing");

  mkdirSync(join(paseo.paseoHome, "projects"));
  const entry = { cwd: paseo.root, mainRepoRoot, isPaseoOwnedWorktree: true, archivedAt: "2026-01-02" };
  writeFileSync(join(paseo.paseoHome, "projects/workspaces.json"), JSON.stringify([{ cwd: "other" }, entry]));
  assert.deepEqual(await filesOf(agent, 1), ["modified a.txt +1-1"]);
  await assert.rejects(undo(agent, 1), /no longer exists/);
  const { file, place, moved } = await paseo.rpc("source.open", source);
  assert.deepEqual([place, moved], [join(mainRepoRoot, "a.txt"), true]);
  const save = (place) =>
    paseo.rpc("source.save", { ...source, place, version: file.version, text: "saved\n" });
  assert.equal((await save(earlier.place)).reason, "changed");
  await save(place);
  assert.equal(readFileSync(place, "utf8"), "saved\n");
});

test("a runtime with no SQLite gets a card that says what is needed", async (t) => {
  const paseo = await startPaseo(t, {}, { execArgv: ["--no-experimental-sqlite"] });
  const agent = paseo.agent();
  await agent.open();
  await agent.turn("Write", (turn) => turn.write("a.txt", "a\n"));
  assert.match(agent.cards()[0].error, /needs SQLite: Node 22\.13 or later/);
});

test("where a call keeps one row, a save made while the model thinks is not the command's", async (t) => {
  const paseo = await startPaseo(t, { "a.txt": LINES }, { later: true });
  const agent = paseo.agent();
  await agent.turn("Think, then build", async (turn) => {
    await sleep(300);
    paseo.write({ "a.txt": "mine\n" });
    await sleep(2500);
    await turn.call("Bash", { type: "shell", command: "make" }, async () => {
      paseo.write({ "out.txt": "built\n" });
      await sleep(1500);
    });
  });
  const [{ files }] = await agent.ask("log");
  assert.deepEqual(
    files.filter(({ uncertain }) => !uncertain).map(({ path }) => path),
    ["out.txt"],
  );
});

test("a tool's rewrite of an ignored file is undone from its snapshot", async (t) => {
  const paseo = await startPaseo(t, { ".gitignore": "out/\n", "out/report.txt": "old\n" });
  const agent = paseo.agent();
  await agent.turn("Write the report", (turn) => turn.write("out/report.txt", "new\n"));
  await undo(agent, 1);
  assert.equal(paseo.read("out/report.txt"), "old\n");
});
