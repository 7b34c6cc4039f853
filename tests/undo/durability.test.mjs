import assert from "node:assert/strict";
import { once } from "node:events";
import { chmodSync, chownSync, readdirSync, readFileSync, statSync, watch, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import Database from "libsql";
import { failingFs } from "../support/failing-fs.mjs";
import { CLI, numbered, scratch } from "../support/scratch.mjs";
import { databaseOf, storeFolder } from "../support/store.mjs";

const NOBODY = 65534;

async function until(isMet) {
  while (!isMet()) await setTimeout(1);
}

/** Root can read and write anything, so these run as another user. */
async function unprivileged(project, work) {
  if (process.getuid() !== 0) return work();
  // Load the engine first: that user may not be able to read this checkout.
  await project.host({ home: join(project.folder, "warm-up") }).shellTurn(() => {});
  for (const path of ["", ...readdirSync(project.folder, { recursive: true })])
    chownSync(join(project.folder, path), NOBODY, NOBODY);
  process.seteuid(NOBODY);
  try {
    await work();
  } finally {
    process.seteuid(0);
  }
}

test("a failed write names the file, changes nothing, and can be retried", async (t) => {
  const project = scratch(t, { "a/x": "x\n", "b/y": "y\n" });
  await unprivileged(project, async () => {
    const host = project.host();
    await host.shellTurn(() => project.write({ "a/x": "agent\n", "b/y": "agent\n" }));
    chmodSync(project.at("b"), 0o555);
    const before = project.snapshot();
    await assert.rejects(host.undo(1), /Could not write b\/y: EACCES.*Nothing was changed/);
    assert.deepEqual(project.snapshot(), before);
    chmodSync(project.at("b"), 0o755);
    assert.equal((await host.undo(1)).verdict, "done");
    assert.deepEqual([project.read("a/x"), project.read("b/y")], ["x\n", "y\n"]);
  });
});

test("folders that a turn made read-only do not stop its undo", async (t) => {
  const project = scratch(t, { "docs/a": "a\n" });
  await unprivileged(project, async () => {
    const host = project.host();
    const before = project.snapshot();
    await host.shellTurn(() => {
      project.write({ "docs/a": "agent\n", "cache/deep/b": "b\n" });
      for (const path of ["docs", "cache", "cache/deep"]) chmodSync(project.at(path), 0o555);
    });
    const after = project.snapshot();
    await host.undo(1);
    assert.deepEqual(project.snapshot(), before);
    await host.review.redo({});
    assert.deepEqual(project.snapshot(), after);
    await host.undo(1);
  });
});

test("what cannot be read is never taken for absent", async (t) => {
  const project = scratch(t, { a: "a\n", locked: "secret\n", "shut/in": "in\n", "later/in": "in\n" });
  await unprivileged(project, async () => {
    for (const path of ["locked", "shut"]) chmodSync(project.at(path), 0);
    const host = project.host();
    await host.shellTurn(() => {
      project.write({ a: "agent\n" });
      chmodSync(project.at("later"), 0);
    });
    await host.shellTurn(() => ["locked", "shut"].map((path) => chmodSync(project.at(path), 0o700)));
    const log = await host.review.log({});
    assert.deepEqual(
      log.map(({ files }) => files.map(({ path, content }) => `${path} ${content}`)),
      [["a text"], ["locked uncaptured"]],
    );
    assert.equal((await host.undo(1)).verdict, "done");
    assert.deepEqual(["a", "locked", "shut/in", "later/in"].map(project.read), [
      "a\n",
      "secret\n",
      "in\n",
      "in\n",
    ]);
    assert.deepEqual(host.warnings, []);
  });
});

test("an undo run as root leaves files with their owners", { skip: process.getuid() !== 0 }, async (t) => {
  const project = scratch(t, { a: "a\n" });
  chownSync(project.at("a"), NOBODY, NOBODY);
  const host = project.host();
  await host.undo(await host.shellTurn(() => project.write({ a: "agent\n" })));
  assert.deepEqual([project.read("a"), statSync(project.at("a")).uid], ["a\n", NOBODY]);
});

for (const fault of ["crash", "full disk"]) {
  test(`a ${fault} at each write of an undo leaves the tree wholly old or wholly new`, async (t) => {
    const project = scratch(t, { a: "a\n", "gone/deep/b": "b\n", swap: "file\n" });
    const old = project.snapshot();
    project.run("echo x > a; rm -r gone swap; mkdir swap made; echo y > swap/in; ln -s a made/link");
    const recorded = project.snapshot();
    const faults = failingFs();
    for (let writes = 1; ; writes++) {
      const host = project.host({ fs: faults.fs });
      faults.arm(fault, writes);
      const outcome = await host.undo(1).catch((error) => assert.match(error.message, /no space left/));
      await host.close();
      if (outcome) {
        assert.ok(writes > 10);
        break;
      }
      const next = project.host();
      await next.workspace.catchUp();
      await next.close();
      assert.deepEqual(project.snapshot(), recorded, `after write ${writes}`);
    }
    assert.deepEqual(project.snapshot(), old);
  });
}

test("recovery overwrites nothing that was written since the crash", async (t) => {
  const project = scratch(t, { a: "a\n", b: "b\n", c: "c\n" });
  project.run("echo x > a; echo x > b; echo x > c");
  const faults = failingFs();
  // Three files are staged and given their modes, and two are put in place.
  faults.arm("crash", 9);
  await assert.rejects(project.host({ fs: faults.fs }).undo(1));
  assert.deepEqual(["a", "b", "c"].map(project.read), ["a\n", "b\n", "x\n"]);
  project.write({ a: "mine\n" });
  assert.equal(project.log()[0].files.length, 3);
  assert.deepEqual(Object.keys(project.snapshot()).map(project.read), ["mine\n", "x\n", "x\n"]);
});

test("a store that fills up at any point of a capture fails no call, and recovers", async (t) => {
  const project = scratch(
    t,
    numbered(300, (index) => crypto.randomUUID().repeat(index)),
  );
  const before = project.snapshot();
  // The limit holds for one connection, so it is set on the engine's own.
  const prepared = t.mock.method(Database.prototype, "prepare");
  const host = project.host();
  const own = prepared.mock.calls[0].this;
  const db = { ...databaseOf(host.workspace), exec: (sql) => own.exec(sql) };
  let failures = 0;
  for (
    let pages = db.value("PRAGMA page_count");
    host.warnings.length > 0 || failures === 0;
    pages += 2, failures++
  ) {
    db.exec(`PRAGMA max_page_count = ${pages}`);
    host.warnings.length = 0;
    await host.shellTurn(() => {});
    for (const warning of host.warnings) assert.match(warning, /could not record.*full/);
    assert.deepEqual(host.workspace.check().problems, []);
  }
  assert.ok(failures > 3);
  assert.ok(project.log().some(({ gaps }) => gaps.includes("recordingFailed")));
  db.exec("PRAGMA max_page_count = 1000000");
  await host.undo(await host.shellTurn(() => project.write({ "d1/f1": "agent\n" })));
  assert.deepEqual(project.snapshot(), before);
});

test("kill -9 during an undo of 400 files loses nothing", async (t) => {
  const project = scratch(
    t,
    numbered(400, (index) => `old ${index}\n`),
  );
  const old = project.snapshot();
  project.run("for f in */*; do echo new >> $f; done");
  const recorded = project.snapshot();
  let halfDone = 0;
  for (let round = 0; round < 20 && halfDone < 2; round++) {
    const undo = project.startCli(["undo", "1"]);
    const watcher = watch(project.at("d1"), (_, name) => name.startsWith("f") && undo.kill("SIGKILL"));
    await once(undo, "exit");
    watcher.close();
    if (Object.keys(project.snapshot()).some((path) => path.includes(".turnback-tmp"))) halfDone++;
    const [{ status }] = project.log();
    assert.deepEqual(project.snapshot(), status === "undone" ? old : recorded);
    if (status === "undone") project.cli(["redo"]);
  }
  assert.ok(halfDone > 0, "a kill came in the middle of the writes");
  assert.equal(project.cli(["undo"]).status, 0);
  assert.deepEqual(project.snapshot(), old);
});

test("a first capture that is killed halfway harms nothing", async (t) => {
  const project = scratch(
    t,
    numbered(5000, (index) => `${index}\n`.repeat(1500)),
  );
  const before = project.snapshot();
  const db = databaseOf(project.host().workspace);
  const run = project.startCli(["run", "--", "true"]);
  await until(() => db.value("SELECT count(*) FROM versions") > 0);
  run.kill("SIGKILL");
  await once(run, "exit");
  assert.ok(db.value("SELECT count(*) FROM versions") < 5000);
  project.run("echo agent > d3/f3");
  const { turn, files } = project.log().at(-1);
  assert.deepEqual(
    files.map(({ path }) => path),
    ["d3/f3"],
  );
  assert.equal(project.cli(["restore", String(turn)]).status, 0);
  assert.deepEqual(project.snapshot(), before);
});

test("after a recorder is killed mid-turn, the next goes on unaided", async (t) => {
  const project = scratch(t, { a: "a\n" });
  const run = project.startCli(["run", "--", "/bin/sh", "-c", "echo half > half; kill -9 $PPID"]);
  await once(run, "exit");
  project.run("echo agent > a");
  assert.deepEqual(
    project.log().map(({ files }) => files.map(({ path, uncertain }) => [path, uncertain])),
    [[["half", true]], [["a", false]]],
  );
  assert.equal(project.cli(["undo"]).status, 0);
  assert.deepEqual([project.read("a"), project.read("half")], ["a\n", "half\n"]);
});

test("eight processes recording at once lose nothing", async (t) => {
  const project = scratch(
    t,
    numbered(200, (index) => `${index}\n`),
  );
  const before = project.snapshot();
  const writer = async (own) => {
    for (let round = 0; round < 3; round++) {
      const run = project.startCli(["run", "--", "/bin/sh", "-c", `echo ${round} >> d${own}/f${own}`]);
      assert.deepEqual(await once(run, "exit"), [0, null]);
    }
  };
  await Promise.all([0, 1, 2, 3, 4, 5, 6, 7].map(writer));
  const log = project.log();
  assert.deepEqual(
    log.map(({ turn, gaps }) => [turn, gaps]),
    Array.from({ length: 24 }, (_, index) => [index + 1, []]),
  );
  assert.equal(project.cli(["restore", "1", "--uncertain"]).status, 0);
  assert.deepEqual(project.snapshot(), before);
});

for (const [damage, sql] of Object.entries({
  corrupt:
    "UPDATE blocks SET data = substr(data, 1, 5) WHERE id = (SELECT block FROM versions WHERE hash = ?)",
  missing: "DELETE FROM versions WHERE hash = ?",
  swapped: "UPDATE versions SET length = length - 1 WHERE hash = ?",
})) {
  test(`a ${damage} version is refused by name, and other turns still work`, async (t) => {
    const project = scratch(t, { b: "b\n" });
    for (const script of ["echo one > a", "echo two > a", "echo agent > b"]) project.run(script);
    const { workspace } = project.host();
    const [{ after }] = (await workspace.review.history({ path: "a" })).slice(-1);
    databaseOf(workspace).run(sql, after.hash);
    const refusal = project.cli(["undo", "2", "--force"]);
    assert.equal(refusal.status, 1);
    assert.match(refusal.stdout, /a {2}damaged/);
    assert.match(workspace.check().problems.join(), /version of a in turn 2/);
    assert.equal(project.cli(["undo", "3"]).status, 0);
    assert.deepEqual([project.read("a"), project.read("b")], ["two\n", "b\n"]);
  });
}

test("a store of a newer format, or not a database, is refused untouched", async (t) => {
  const project = scratch(t);
  project.run("echo a > a");
  const host = project.host();
  const path = join(storeFolder(host.workspace), "history.db");
  const db = databaseOf(host.workspace);
  db.exec("PRAGMA user_version = 3; PRAGMA wal_checkpoint(TRUNCATE)");
  db.close();
  await host.close();
  assert.deepEqual(
    [path, join(path, "..")].map((own) => statSync(own).mode & 0o777),
    [0o600, 0o700],
  );
  for (const [bytes, message] of [
    [readFileSync(path), /format 3.*Update Turnback/],
    [Buffer.alloc(9000, "x"), /not a database/],
  ]) {
    writeFileSync(path, bytes);
    const { status, stderr } = project.cli(["undo"]);
    assert.equal(status, 2);
    assert.match(stderr, message);
    assert.ok(readFileSync(path).equals(bytes));
  }
});

test("a command says so when an undo has removed the folder that it runs in", (t) => {
  const project = scratch(t);
  project.run("mkdir made; echo a > made/a");
  const { stderr } = project.run(
    `cd made; for verb in undo redo; do "${process.execPath}" "${CLI}" $verb 1; done`,
  );
  assert.match(stderr, /The current folder no longer exists/);
});
