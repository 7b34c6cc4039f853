import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { claudeRows } from "../support/agent-logs.mjs";
import { filesOf, importing } from "./project.mjs";

const SESSION = "session-b4f1ae65-164b-4ec8-9fe6-51dee75a43c5";

/** A session of one turn for each path, which creates that file. */
function creating(cwd, session, paths, start) {
  const { prompt, write, end } = claudeRows(cwd, session, start);
  return paths.flatMap((path) => [...prompt(`Make ${path}`), ...write(path, `${path}\n`), ...end()]);
}

async function recordTurn(project, { prompt = "Live", ...names }, files) {
  const record = (action) => project.host().workspace.record({ agent: "test", ...names, action });
  const call = { key: "live", tool: "bash", reach: "anywhere" };
  await record({ kind: "turnStart", prompt });
  await record({ kind: "callStart", call });
  project.write(files);
  await record({ kind: "callEnd", call });
  await record({ kind: "turnEnd" });
}

test("the command finds each agent's logs, and takes --dry-run, --only and --since", (t) => {
  const project = importing(t);
  project.putFixture("dsh", `dsh/sessions/--p--/${SESSION}/session.jsonl`);
  project.putFixture("codex", "codex/sessions/2027/01/02/rollout-1.jsonl");
  project.put("claude/projects/p/s.jsonl", [
    ...creating(project.root, "s", ["early"], Date.UTC(2024, 0, 1)),
    ...creating(project.root, "s", ["early", "late"], Date.UTC(2024, 5, 1)).slice(4),
  ]);
  assert.match(project.cli(["import", "--dry-run"]).stdout, /Would import 7 turns from 3 sessions/);
  assert.equal(existsSync(project.home), false);

  assert.match(project.cli(["import", "--only", "s", "--since", "2024-03-01"]).stdout, /Imported 1 turn /);
  assert.match(project.cli(["import", "--dry-run"]).stdout, /Would import 6 turns/);
  assert.deepEqual(project.log().map(filesOf), [["A late +1 -0"]]);
  assert.match(project.cli(["import"]).stdout, /Imported 6 turns.*\nAlready recorded or imported: 1 turn/);
  assert.match(project.cli(["log"]).stdout, /imported from dsh log/);

  assert.equal(project.cli(["import", "--only", "nobody"]).status, 1);
  for (const args of [["--since", "soon"], ["--since", "2024-02-30"], ["missing.jsonl"]]) {
    assert.equal(project.cli(["import", ...args]).status, 2, args.join(" "));
  }
});

test("only sessions that began in this workspace are imported", async (t) => {
  const project = importing(t, { "sub/a": "", "nested/.git/HEAD": "" });
  symlinkSync(project.root, join(project.folder, "link"), "junction");
  const folders = {
    sub: project.at("sub"),
    gone: project.at("gone"),
    link: join(project.folder, "link"),
    nested: project.at("nested"),
    sibling: `${project.root}-2`,
    above: project.folder,
  };
  for (const [name, cwd] of Object.entries(folders)) project.put(`${name}.jsonl`, creating(cwd, name, ["x"]));
  assert.deepEqual((await project.imported()).flat().sort(), [
    "A gone/x +1 -0",
    "A sub/x +1 -0",
    "A x +1 -0",
  ]);
});

test("one session is back-filled around its recorded turn, and is found by the host's keys", async (t) => {
  const project = importing(t);
  const { review } = project.host();
  for (const name of ["dsh", "dsh-code"]) project.putFixture(name);
  await recordTurn(project, { session: SESSION, turn: "3" }, { live: "1\n" });
  const { known, sessions } = await project.import({ agent: "dsh", session: SESSION });
  assert.deepEqual([known, sessions.length, sessions[0].turns], [1, 1, 2]);
  assert.deepEqual((await review.log({ session: SESSION, key: "3" })).map(filesOf), [["A live +1 -0"]]);

  const [first] = await review.log({ session: SESSION, key: "1" });
  assert.deepEqual([first.prompt, first.steps, first.source], ["Add a greeting module", 3, "dsh log"]);
  const { changes } = await review.changes({ scope: { kind: "call", session: SESSION, key: "call_3" } });
  assert.deepEqual(
    changes.map(({ path, content, status }) => [path, content, status]),
    [["README.md", "fragment", "kept"]],
  );
  const text = await review.content({ pair: { change: changes[0].id }, side: "after", as: "text" });
  assert.equal(text, "# Demo\n\nA small demo.\nSee src/greet.js.\n");
});

test("imported turns take their place by time, and stay out of undo and of timelines", async (t) => {
  const project = importing(t, { a: "a\n", b: "b\n" });
  const { review } = project.host();
  await recordTurn(project, { session: "s", turn: "live" }, { a: "a\nlive\n" });
  project.put("s.jsonl", creating(project.root, "s", ["a", "b"], Date.UTC(2024, 0, 2)));
  project.put("older.jsonl", creating(project.root, "older", ["c"], Date.UTC(2024, 0, 1)));
  await project.import();
  const numbers = async (request) => (await review.log(request)).map(({ turn }) => turn);
  assert.deepEqual(await numbers({}), [2, 3, 4, 1]);
  assert.deepEqual(await numbers({ limit: 1 }), [1]);
  assert.deepEqual(await numbers({ before: 1, limit: 2 }), [3, 4]);

  assert.deepEqual(
    (await review.history({ path: "a" })).map(({ turn }) => turn),
    [1],
  );
  assert.doesNotMatch(project.cli(["why", "a"]).stdout, /Make a/);
  assert.equal(project.cli(["undo", "4", "--force"]).status, 1);
  await review.keep({ scope: { kind: "turn", turn: 1 } });
  const { changes } = await review.changes({ scope: { kind: "session", session: "s" }, path: "a" });
  assert.deepEqual(
    changes.map(({ turns, added }) => [turns, added]),
    [
      [[3], 1],
      [[1], 1],
    ],
  );
  assert.equal(project.cli(["restore", "1"]).status, 0);
  assert.deepEqual([project.read("a"), project.read("b")], ["a\n", "b\n"]);
});

test("a turn that another host recorded under its own names is not imported", async (t) => {
  const project = importing(t);
  project.put("s.jsonl", creating(project.root, "s", ["a", "b"], Date.now() - 2000));
  await recordTurn(project, { session: "host", turn: "1", prompt: "Make a" }, { a: "a\n" });
  assert.deepEqual((await project.imported()).flat().sort(), ["A a +1 -0", "A b +1 -0"]);
});

test("a turn that a host reported is not imported, however late or reworded the agent's log has it", async (t) => {
  const project = importing(t);
  const startedAt = Date.now() - 600_000;
  const names = { agent: "claude", session: "host", key: "1", alias: "s" };
  const times = { startedAt, endedAt: startedAt + 120_000 };
  await project.host().workspace.reportTurn({ ...names, ...times, prompt: "As typed", calls: [] });
  // The second prompt steered the same turn of the host.
  project.put("s.jsonl", [
    ...creating(project.root, "s", ["a", "b"], startedAt + 30_000),
    ...creating(project.root, "s", ["a", "b", "later"], startedAt + 200_000).slice(8),
  ]);
  project.put("other.jsonl", creating(project.root, "other", ["beside"], startedAt + 30_000));
  assert.deepEqual((await project.imported()).flat().sort(), ["A beside +1 -0", "A later +1 -0"]);
});

test("a turn that is still running is left for a later import", async (t) => {
  const project = importing(t);
  const rows = creating(project.root, "s", ["a"], Date.now() - 60_000);
  project.put("s.jsonl", rows.slice(0, 2));
  project.put("dead.jsonl", creating(project.root, "dead", ["b"]).slice(0, 3));
  assert.equal((await project.import()).running, 1);
  assert.deepEqual(
    (await project.turns()).map(({ session, interrupted }) => [session, interrupted]),
    [["dead", true]],
  );
  project.put("s.jsonl", rows);
  assert.deepEqual(await project.imported(), [["A b +1 -0"], ["A a +1 -0"]]);
});

test("two imports at once store each turn once", async (t) => {
  const project = importing(t);
  project.putFixture("dsh");
  await Promise.all([project.import(), project.import()]);
  assert.equal((await project.turns()).length, 3);
});

test("ignored, secret and outside files are private", async (t) => {
  const project = importing(t, { ".gitignore": "*.local\nbuild/\n" });
  const hidden = ["a.local", "build/deep/b", ".env", join(project.folder, "outside")];
  const { prompt, write, end } = claudeRows(project.root, "s");
  const writes = [...hidden.flatMap((path) => write(path, "hunter2\n")), ...write("open", "plain-to-see\n")];
  project.put("s.jsonl", [...prompt("Go"), ...writes, ...write(".git/config", "x\n"), ...end()]);
  await project.import();
  const paths = (await project.turns())[0].files.map(({ path }) => path);
  assert.equal(paths.length, 5);
  const privatePaths = await project.host().review.privatePaths({ paths });
  assert.deepEqual(
    paths.filter((path) => !privatePaths.includes(path)),
    ["open"],
  );
});

test("a forgotten file does not come back", async (t) => {
  const project = importing(t);
  project.put("s.jsonl", creating(project.root, "s", ["a"]));
  await project.import();
  await project.host().workspace.forget("a");
  assert.deepEqual(await project.imported(), [[]]);
});

test("past the cap, imported turns go before recorded ones, and are not imported again", async (t) => {
  const project = importing(t);
  assert.equal(project.cli(["config", "historyMiB", "1"]).status, 0);
  for (const turn of ["1", "2"]) await recordTurn(project, { session: turn, turn }, { [turn]: "1\n" });
  const { prompt, write, end } = claudeRows(project.root, "s");
  const large = (path) => [
    ...prompt(path),
    ...write(path, randomBytes(600_000).toString("base64")),
    ...end(),
  ];
  project.put("s.jsonl", ["a", "b", "c"].flatMap(large));
  await project.import();
  assert.match(project.cli(["gc"]).stdout, /Dropped the oldest 2 imported turns/);
  assert.deepEqual(await project.imported(), [["A c +1 -0"], ["A 1 +1 -0"], ["A 2 +1 -0"]]);
});
