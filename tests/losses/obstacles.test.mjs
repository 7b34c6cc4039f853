// Writes that would harm something, and are known in the plan.
import assert from "node:assert/strict";
import { existsSync, linkSync, statSync } from "node:fs";
import { test } from "node:test";
import { LINUX_ONLY, lines, projectWith, reasonsOf } from "./project.mjs";

const OPEN = 'import sqlite3; db = sqlite3.connect("app.db", isolation_level=None)';
const sql = (script) => `${OPEN}; db.executescript("${script}")`;
const SEED = sql(
  "pragma journal_mode = wal; create table t(x); create index i on t(x); insert into t values (1), (2), (3)",
);
const rowsIn = (project) =>
  project.python(
    `${OPEN}; print(*db.execute("select group_concat(x), (select * from pragma_integrity_check) from t").fetchone())`,
  );
const runSql = (project, script) => project.cli(["run", "--", "python3", "-c", sql(script)]);

test("a database in use is left alone, and goes back once its program has stopped", LINUX_ONLY, async (t) => {
  const project = projectWith(t);
  project.python(SEED);
  const app = await project.start(sql("select * from t"));
  runSql(project, "delete from t");
  for (const options of [[], ["--force"]]) {
    const { verdict, obstacles } = project.undo(...options);
    assert.deepEqual([verdict, obstacles[0].reason], ["refused", "databaseInUse"]);
    assert.match(obstacles[0].detail, new RegExp(`^python.* \\(${app.pid}\\)$`));
  }
  await app.stop();
  assert.equal(project.undo().verdict, "done");
  assert.equal(project.cli(["redo"]).status, 0);
  assert.equal(rowsIn(project), "None ok");
  assert.equal(project.undo("1").verdict, "done");
  assert.equal(rowsIn(project), "1,2,3 ok");
});

test("rows written since are a conflict, wherever the database keeps them", async (t) => {
  const project = projectWith(t);
  project.python(SEED);
  runSql(project, "delete from t where x = 1");
  await (await project.start(sql("insert into t values (4)"))).kill();
  assert.deepEqual(reasonsOf(project.undo()), ["app.db conflict"]);
  assert.equal(project.undo("--force").verdict, "done");
  assert.equal(existsSync(project.at("app.db-wal")), false);
  assert.equal(rowsIn(project), "1,2,3 ok");
});

test("sidecars are not rewound apart from an ignored database", async (t) => {
  const project = projectWith(t, { ".gitignore": "*.db\n" });
  const app = await project.start(
    `${SEED}; db.executescript("pragma wal_checkpoint(truncate); insert into t values (4)")`,
  );
  runSql(
    project,
    "create table u as select randomblob(5000000); insert into t values (5); delete from t where x = 1",
  );
  await app.kill();
  const isUndone = project.undo().verdict === "done";
  assert.equal(rowsIn(project), isUndone ? "1,2,3,4 ok" : "2,3,4,5 ok");
});

test("a turn that only read a database in use is undone without it", async (t) => {
  const project = projectWith(t, { a: "old\n" });
  project.python(SEED);
  await project.start(sql("insert into t values (4)"));
  project.cli(["run", "--", "python3", "-c", `${sql("select * from t")}; open("a", "w").write("new")`]);
  const { verdict, files } = project.undo();
  assert.deepEqual([verdict, files.map(({ path }) => path)], ["done", ["a"]]);
});

test(
  "a file that is open for writing is an obstacle, and one that is only read is not",
  LINUX_ONLY,
  async (t) => {
    const project = projectWith(t, { "out.txt": "old\n", "read.txt": "old\n" });
    const program = await project.start('files = open("out.txt", "a"), open("read.txt")');
    project.run("echo agent >> out.txt; echo agent >> read.txt");
    assert.match(
      project.cli(["undo"]).stdout + project.cli(["undo"]).stderr,
      new RegExp(`out.txt.*python.*${program.pid}`),
    );
    const refusal = await project.host().undo(1);
    assert.deepEqual([reasonsOf(refusal), refusal.remedies], [["out.txt inUse"], ["partial", "force"]]);
    project.undo("--partial");
    assert.deepEqual(["out.txt", "read.txt"].map(project.read), ["old\nagent\n", "old\n"]);
    project.undo("--force");
    assert.equal(project.read("out.txt"), "old\n");
  },
);

test("a hard link is cut only when that is asked for", (t) => {
  const project = projectWith(t, { a: "old\n", b: "b\n" });
  linkSync(project.at("a"), project.at("../elsewhere"));
  project.run("ln b c");
  assert.equal(project.undo().verdict, "done");
  project.run("echo agent >> a");
  assert.deepEqual(reasonsOf(project.undo()), ["a hardLinked"]);
  assert.equal(statSync(project.at("a")).nlink, 2);
  project.undo("--force");
  assert.equal(project.read("a"), "old\n");
});

for (const [how, scripts] of Object.entries({
  "over a file": ["mv a b"],
  "over a file, and then edited": ["mv a b", "echo more >> b"],
  "to the end of a file": ["cat a >> b", "rm a"],
})) {
  test(`undoing one end of a move ${how} does not remove the only copy`, async (t) => {
    const project = projectWith(t, { a: lines(8, "precious"), b: lines(8) });
    const before = project.snapshot();
    const host = project.host();
    await project.turn(host, ...scripts);
    const { changes } = await host.review.changes({ scope: { kind: "turn", turn: 1 }, path: "b" });
    for (const outcome of [
      project.undo("--file", "b"),
      await host.review.undo({ scope: { kind: "change", id: changes[0].id } }),
    ])
      assert.deepEqual([reasonsOf(outcome), outcome.obstacles[0]?.detail], [["b onlyCopy"], "a"]);
    for (const path of ["a", "b"]) assert.equal(project.undo("--file", path).verdict, "done");
    assert.deepEqual(project.snapshot(), before);
  });
}

test("nor does a partial undo, when the other end is in conflict", (t) => {
  const project = projectWith(t, { a: "precious\n", b: "b\n" });
  project.run("mv a b; echo c > c");
  project.write({ a: "mine\n" });
  assert.deepEqual(reasonsOf(project.undo("--partial")), ["a conflict", "b onlyCopy"]);
  assert.deepEqual(["a", "b", "c"].map(project.read), ["mine\n", "precious\n", undefined]);
});

test("each --file counts", (t) => {
  const project = projectWith(t);
  project.run("echo 1 > a; echo 2 > b; echo 3 > c");
  project.undo("--file", "a", "--file", "b");
  assert.deepEqual(["a", "b", "c"].map(project.read), [undefined, undefined, "3\n"]);
});

for (const [stage, part] of Object.entries({ emptied: "", "half written": "line 1\nli" })) {
  test(`an undo does not go back to a file that was seen ${stage}, unless forced`, (t) => {
    const project = projectWith(t, { a: lines(9) });
    project.run("true");
    project.write({ a: part });
    project.run("true");
    project.write({ "../whole": `${lines(9)}agent\n` });
    project.run("cat ../whole > a");
    assert.deepEqual(reasonsOf(project.undo("3")), ["a cutShort"]);
    assert.equal(project.read("a"), `${lines(9)}agent\n`);
    assert.equal(project.undo("3", "--force").verdict, "done");
    assert.equal(project.read("a"), part);
  });
}

test("a file that was emptied for good, or has no final newline, is whole", (t) => {
  const project = projectWith(t, { emptied: lines(9), unended: "first\nsecond\nthird" });
  project.run(": > emptied; printf 'first\\nthird' > unended");
  const between = project.snapshot();
  project.run("echo other > emptied; printf 'first\\nsecond\\nthird' > unended");
  assert.equal(project.undo().verdict, "done");
  assert.deepEqual(project.snapshot(), between);
});

test("a database that was read between its undo and the redo keeps the rows of its log", async (t) => {
  const project = projectWith(t, { ".gitignore": "*.db*\n" });
  project.python(SEED);
  await (await project.start(sql("insert into t values (4)"))).kill();
  project.run("rm app.db*");
  assert.equal(project.undo().verdict, "done");
  assert.equal(rowsIn(project), "1,2,3,4 ok");
  assert.equal(project.cli(["redo"]).status, 0);
  assert.equal(existsSync(project.at("app.db")), false);
  assert.equal(project.undo("1").verdict, "done");
  assert.equal(rowsIn(project), "1,2,3,4 ok");
});
