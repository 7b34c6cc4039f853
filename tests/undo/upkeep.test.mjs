import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  utimesSync,
} from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { brotliDecompressSync } from "node:zlib";
import { writeSettings } from "turnback/host";
import { OPEN_FILES_STAY, scratch } from "../support/scratch.mjs";
import { sdkHost } from "../support/sdk-host.mjs";
import { databaseOf, storeFolder } from "../support/store.mjs";

const MIB = 1 << 20;

const filesOf = ({ workspace }) =>
  ["history.db", "history.db-wal"].map((name) => join(storeFolder(workspace), name)).filter(existsSync);
const sizeOf = (host) => filesOf(host).reduce((total, path) => total + statSync(path).size, 0);

test("with a 50 MiB cap, 200 turns of 1 MiB stay near it, and each turn listed can be undone", async (t) => {
  const project = scratch(t);
  assert.equal(project.cli(["config", "historyMiB", "50"]).status, 0);
  const host = project.host();
  const trees = [project.snapshot()];
  let largest = 0;
  for (let turn = 1; turn <= 200; turn++) {
    await host.shellTurn(() => project.write({ data: randomBytes(MIB) }));
    trees.push(project.snapshot());
    largest = Math.max(largest, sizeOf(host));
  }
  assert.ok(largest < 62 * MIB, `${largest / MIB} MiB`);
  const turns = project.log().map(({ turn }) => turn);
  assert.ok(turns.length > 30 && turns.at(-1) === 200);
  assert.match(project.cli(["log"]).stdout, new RegExp(`Turns up to ${turns[0] - 1} were dropped`));
  assert.match(project.cli(["undo", "1"]).stderr, /Turn 1 is no longer in the history/);
  for (const turn of turns.toReversed()) {
    assert.equal((await host.undo(turn)).verdict, "done");
    assert.deepEqual(project.snapshot(), trees[turn - 1]);
  }
  assert.deepEqual(host.warnings, []);
});

test("edits to a small file are stored as deltas, even by a new process each time", (t) => {
  const project = scratch(t, { a: `${randomBytes(4000).toString("hex")}\n` });
  for (const line of [1, 2, 3]) project.run(`echo ${line} >> a`);
  const db = databaseOf(project.host().workspace);
  assert.equal(db.value("SELECT count(*) FROM versions WHERE base NOTNULL"), 3);
});

test("small edits to a large file are stored as deltas, which outlive their dropped bases", async (t) => {
  const lines = Array.from({ length: 16_000 }, () => `${randomBytes(32).toString("hex")}\n`);
  const project = scratch(t, { big: lines.join("") });
  const host = project.host();
  const texts = [project.read("big")];
  for (let turn = 1; turn <= 40; turn++) {
    lines[turn * 300] = `edit ${turn}\n`;
    await host.shellTurn(() => project.write({ big: lines.join(""), noise: randomBytes(100_000) }));
    texts.push(project.read("big"));
  }
  await host.workspace.collect();
  assert.ok(sizeOf(host) < 6 * MIB, `${sizeOf(host) / MIB} MiB`);
  writeSettings(project.home, { historyMiB: 1 });
  const { droppedThrough } = await host.workspace.collect();
  assert.ok(droppedThrough > 20);
  assert.deepEqual(host.workspace.check().problems, []);
  assert.equal(project.cli(["restore", String(droppedThrough + 1)]).status, 0);
  assert.ok(project.read("big") === texts[droppedThrough]);
});

test("over the cap for all stores, that of a vanished folder goes first", async (t) => {
  const project = scratch(t);
  const folders = {};
  for (const name of ["vanished", "present"]) {
    const root = join(project.folder, name);
    project.write({ [`../${name}/data`]: randomBytes(2 * MIB) });
    const host = sdkHost(root, project.home);
    await host.shellTurn(() => {});
    await host.workspace.collect();
    folders[name] = storeFolder(host.workspace);
    await host.close();
  }
  rmSync(join(project.folder, "vanished"), { recursive: true });
  project.run("true");
  assert.deepEqual(Object.values(folders).map(existsSync), [true, true]);
  const yesterday = new Date(Date.now() - 86_400_000);
  for (const folder of Object.values(folders))
    for (const file of readdirSync(folder)) utimesSync(join(folder, file), yesterday, yesterday);
  writeSettings(project.home, { totalMiB: 4 });
  project.run("true");
  assert.deepEqual(Object.values(folders).map(existsSync), [false, true]);
});

test("a long-lived recorder starts afresh when its store is removed", {
  skip: OPEN_FILES_STAY,
}, async (t) => {
  const project = scratch(t, { a: "a\n" });
  const host = project.host({ resident: true });
  await host.shellTurn(() => project.write({ a: "one\n" }));
  await host.workspace.idle();
  rmSync(project.home, { recursive: true });
  await host.shellTurn(() => project.write({ a: "two\n" }));
  assert.equal(project.cli(["undo"]).status, 0);
  assert.deepEqual([project.read("a"), host.warnings], ["one\n", []]);
});

test("forget leaves no trace of a file's contents, and spares the other files", async (t) => {
  const secret = randomBytes(20).toString("hex");
  const project = scratch(t, { ".env": `KEY=${secret}\n`, a: "a\n" });
  project.run("echo MORE=1 >> .env; echo agent > a");
  const host = project.host();
  const db = databaseOf(host.workspace);
  const blocks = () =>
    db
      .rows("SELECT id FROM blocks")
      .map(({ id }) => Buffer.from(db.value("SELECT data FROM blocks WHERE id = ?", id)));
  const holding = () => blocks().filter((block) => brotliDecompressSync(block).includes(secret));
  const earlier = holding();
  assert.equal(earlier.length, 2);

  assert.match(project.cli(["forget", ".env"]).stdout, /Erased 1 edit and 2 versions/);
  assert.equal(project.cli(["forget", ".env"]).status, 1);
  project.run("true");
  assert.deepEqual(holding(), []);
  for (const path of filesOf(host)) assert.ok(earlier.every((block) => !readFileSync(path).includes(block)));
  assert.equal(project.cli(["undo"]).status, 0);
  assert.deepEqual([project.read("a"), project.read(".env")], ["a\n", `KEY=${secret}\nMORE=1\n`]);
});

test("with a home folder as root only file tools are recorded, and the turn says so", async (t) => {
  const project = scratch(t, { sparse: "", notes: "old\n" });
  truncateSync(project.at("sparse"), 20 * 2 ** 30);
  const env = { ...process.env, HOME: project.root, TURNBACK_HOME: "", XDG_DATA_HOME: "" };
  assert.match(project.run("echo x > made", { env }).stderr, /only file tools/);
  const payload = {
    session_id: "s",
    cwd: project.root,
    tool_name: "Write",
    tool_use_id: "1",
    tool_input: { file_path: project.at("notes") },
  };
  const hook = (name) =>
    project.cli(["hook", "claude-code"], {
      env,
      input: JSON.stringify({ ...payload, hook_event_name: name }),
    });
  hook("PreToolUse");
  project.write({ notes: "new\n" });
  hook("PostToolUse");
  assert.match(project.cli(["log"], { env }).stdout, /Shell commands were not recorded.*M notes/s);
  assert.equal(project.cli(["undo"], { env }).status, 0);
  assert.equal(project.read("notes"), "old\n");
});

test("a store inside the workspace is out of view", async (t) => {
  const project = scratch(t, { a: "a\n" });
  mkdirSync(project.at("state"));
  const env = { ...process.env, TURNBACK_HOME: project.at("state") };
  for (const word of ["one", "two"]) project.run(`echo ${word} > a`, { env });
  const log = JSON.parse(project.cli(["log", "--json"], { env }).stdout);
  assert.deepEqual(
    log.flatMap(({ files, outside }) => [...files, ...outside].map(({ path }) => path)),
    ["a", "a"],
  );
  assert.deepEqual(readdirSync(project.at("state")), ["workspaces"]);
});

test("a bad setting is refused by name", (t) => {
  const { status, stderr } = scratch(t).cli(["config", "historyMiB", "lots"]);
  assert.deepEqual([status, stderr], [2, "turnback: historyMiB must be a number from 1 up\n"]);
});
