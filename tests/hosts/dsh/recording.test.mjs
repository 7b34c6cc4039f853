import assert from "node:assert/strict";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { writeSettings } from "turnback/host";
import { plainGit } from "../../support/git.mjs";
import { createHost, eventually, PLUGIN } from "./driver/host.mjs";
import { bash, edit, read, subagent, write } from "./driver/model.mjs";

let host;
before(async () => {
  host = await createHost();
  await host.add(PLUGIN);
  await host.start();
});
after(() => host?.close());

let projects = 0;
async function begin(files, options) {
  const project = host.project(`project-${++projects}`, files);
  return { project, session: await host.session(project, options) };
}

/** The session's turns, once the last has ended. */
const turnsOf = (session) =>
  eventually(async () => {
    const turns = await host.ask(session, "log", { session });
    return turns.at(-1)?.endedAt && turns;
  });
const listed = ({ files }) =>
  files.map(({ path, kind, uncertain }) => `${uncertain ? "uncertain" : kind} ${path}`).sort();
const undo = (session, turn) => host.ask(session, "undo", { scope: { kind: "turn", turn } });
const lastResult = (messages) => messages.findLast(({ role }) => role === "tool").text;

test("undo gives back the bytes, which DSH's own texts of an edit do not keep", async () => {
  const original = "\ufeffone\r\ntwo\r\nthree";
  const { project, session } = await begin({ "a.txt": original });
  await host.play(session, "Edit CRLF", [
    read("a.txt"),
    edit("a.txt", "two", "2"),
    bash("echo x > b.txt; exit 3"),
  ]);
  assert.deepEqual((await turnsOf(session)).map(listed), [["created b.txt", "modified a.txt"]]);
  assert.equal((await undo(session, 1)).verdict, "done");
  assert.equal(project.read("a.txt"), original);
});

test("a hand edit between two calls is not the agent's", async () => {
  const { project, session } = await begin({ "mine.txt": "old\n" });
  const second = () => {
    project.write("mine.txt", "new\n");
    return bash("echo 2 > two.txt");
  };
  await host.play(session, "Two commands", [bash("echo 1 > one.txt"), second]);
  assert.deepEqual((await turnsOf(session)).map(listed), [["created one.txt", "created two.txt"]]);
});

test("a fork is told once what was undone of the turns it inherits, and so is its parent", async () => {
  const { session } = await begin({});
  const { seq: atSeq } = await host.play(session, "Write the first", [write("shared.txt", "1\n")]);
  await host.play(session, "Write the second", [write("later.txt", "2\n")]);
  const { sessionId: fork } = await host.api("session.fork", { sessionId: session, atSeq });
  await turnsOf(session);
  for (const turn of [2, 1]) await undo(fork, turn);
  async function filesToldOf(listener, prompt) {
    await host.play(listener, prompt, []);
    const notes = host.model.requests.at(-1).filter(({ text }) => text.startsWith("The user undid"));
    return notes.flatMap(({ text }) => text.match(/\w+\.txt/g));
  }
  assert.deepEqual(await filesToldOf(session, "Go on"), ["later.txt", "shared.txt"]);
  assert.deepEqual(await filesToldOf(fork, "Go on here"), ["shared.txt"]);
  assert.deepEqual(await filesToldOf(fork, "And on"), ["shared.txt"]);
});

test("the calls inside code mode are recorded one by one", async () => {
  const { session } = await begin({}, { agentPreset: "code" });
  const code = `await tools.write({ file_path: "a.txt", content: "a" });
    await tools.bash({ command: "echo b > b.txt", description: "Write" }); return 1;`;
  await host.play(session, "Run code", [{ tool: "run_code", input: { code, description: "Write" } }]);
  assert.deepEqual((await turnsOf(session)).map(listed), [["created a.txt", "created b.txt"]]);
  const { data } = (await host.events(session)).findLast(({ type }) => type === "tool/code-dispatch");
  const { changes } = await host.ask(session, "changes", {
    scope: { kind: "call", session, key: data.subCallId },
  });
  assert.deepEqual(
    changes.map(({ path }) => path),
    ["b.txt"],
  );
});

test("the minimal preset's editor is recorded", async () => {
  const { project, session } = await begin({}, { agentPreset: "minimal" });
  const input = { command: "create", path: join(project.root, "a.txt"), file_text: "a\n" };
  await host.play(session, "Use the editor", [{ tool: "str_replace_editor", input }]);
  assert.deepEqual((await turnsOf(session)).map(listed), [["created a.txt"]]);
});

test("a subagent's edits belong to the turn that started it", async () => {
  const { session } = await begin();
  host.model.script("Help now", [write("child.txt", "c\n"), bash("echo s > shell.txt")]);
  await host.play(session, "Delegate", [subagent("Help now", false), write("parent.txt", "p\n")]);
  const turns = await turnsOf(session);
  assert.deepEqual(turns.map(listed), [["created child.txt", "created parent.txt", "created shell.txt"]]);
  assert.equal(turns[0].prompt, "Delegate");
});

test("so do those of a background subagent that outlasts the next turn", async () => {
  const { project, session } = await begin();
  let release;
  const released = new Promise((resolve) => (release = resolve));
  host.model.script("Help later", [() => released.then(() => write("late.txt", "l\n"))]);
  await host.play(session, "Delegate and go on", [subagent("Help later", true)]);
  await host.play(session, "Meanwhile", [write("next.txt", "n\n")]);
  release();
  await eventually(() => existsSync(join(project.root, "late.txt")));
  const turns = await eventually(() => turnsOf(session).then((all) => all[0].files.length && all));
  assert.deepEqual(turns.slice(0, 2).map(listed), [["created late.txt"], ["created next.txt"]]);
});

test("what a cancelled command had changed can be undone", async () => {
  const { project, session } = await begin({ "a.txt": "whole\n" });
  await host.play(session, "Take long", [bash("echo half > a.txt; sleep 60")], async () => {
    await eventually(() => project.read("a.txt") === "half\n");
    await host.api("session.cancel", { sessionId: session });
  });
  const [turn] = await turnsOf(session);
  assert.deepEqual([turn.interrupted, listed(turn)], [true, ["modified a.txt"]]);
  assert.equal((await undo(session, 1)).verdict, "done");
  assert.equal(project.read("a.txt"), "whole\n");
});

test("the model is told once what the user undid", async () => {
  const { session } = await begin();
  await host.play(session, "Write a draft", [write("draft.txt", "d\n")]);
  await undo(session, 1);
  await host.play(session, "Go on", []);
  await host.play(session, "And on", []);
  const told = host.model.requests
    .at(-1)
    .filter(({ role, text }) => role === "user" && text.includes("draft.txt"));
  assert.equal(told.length, 1);
  assert.deepEqual(
    (await turnsOf(session)).map(({ prompt }) => prompt),
    ["Write a draft", "Go on", "And on"],
  );
});

test("the model is told of a comment once, with its line", async () => {
  const { session } = await begin();
  await host.play(session, "Write a limit", [write("limit.js", "const limit = 3;\n")]);
  await host.ask(session, "addComment", { path: "limit.js", lines: { start: 0, count: 1 }, text: "Too low" });
  await host.play(session, "Go on", []);
  await host.play(session, "And on", []);
  const told = host.model.requests
    .at(-1)
    .filter(({ role, text }) => role === "user" && text.includes("Too low"));
  assert.deepEqual(
    told.map(({ text }) => text.includes("const limit = 3;")),
    [true],
  );
});

test("the model finds a version by the hash on a write's result, and reverts to it", async () => {
  const { project, session } = await begin();
  const seen = {};
  const using = (tool, name) => (messages) => {
    seen[name] = lastResult(messages);
    const [, sha256] = seen.write.match(/\n\[sha256: (\w+)\]$/) ?? [];
    return tool.tool ? tool : { tool, input: { path: "a.js", sha256 } };
  };
  await host.play(session, "Write, break and revert", [
    write("a.js", "const good = 1;\n"),
    using(write("a.js", "const = ;\n"), "write"),
    using("check_version", "broken"),
    using("read_version", "check"),
    using("revert_file", "read"),
    using({ tool: "timeline_versions", input: { path: "a.js" } }, "revert"),
  ]);
  assert.match(seen.read, /const good = 1;/);
  assert.match(seen.revert, /^Reverted/);
  assert.match(lastResult(host.model.requests.at(-1)), /revert_file/);
  assert.equal(project.read("a.js"), "const good = 1;\n");
  assert.deepEqual((await turnsOf(session)).map(listed), [["created a.js"]]);
});

test("the shell guard follows its setting", async (t) => {
  const { project, session } = await begin({ "a.js": "one\n" });
  const rewrite = bash("perl -pi -e 's/one/two/' a.js");
  writeSettings(host.home, { shellGuard: true });
  t.after(() => writeSettings(host.home, { shellGuard: false }));
  await host.play(session, "Guarded", [bash("cat a.js > /dev/null"), rewrite]);
  const results = host.model.requests.at(-1).filter(({ role }) => role === "tool");
  assert.deepEqual(
    results.map(({ text }) => /^Error: .*a\.js/.test(text)),
    [false, true],
  );
  assert.equal(project.read("a.js"), "one\n");
  writeSettings(host.home, { shellGuard: false });
  await host.play(session, "Unguarded", [rewrite]);
  assert.equal(project.read("a.js"), "two\n");
});

test("a read-only session writes nothing, before a restart or after", async () => {
  const { project, session } = await begin({ "a.txt": "old\n" });
  await host.play(session, "Write before locking", [bash("echo new > a.txt")]);
  await host.command(session, "/permission read-only");
  await assert.rejects(undo(session, 1), /read-only, does not allow writing .*a\.txt/);
  await host.play(session, "Revert while locked", [
    { tool: "revert_file", input: { path: "a.txt", sha256: "1" } },
  ]);
  assert.match(lastResult(host.model.requests.at(-1)), /read-only/);
  await host.stop();
  await host.start();
  await assert.rejects(undo(session, 1), /read-only/);
  assert.equal(project.read("a.txt"), "new\n");
});

test("a session in a subfolder undoes nothing above it without full access", async () => {
  const repository = host.project("repository", { "top.txt": "old\n", "app/a.txt": "" });
  plainGit(repository.root, ["init"]);
  const above = await host.session(repository);
  const below = await host.session(host.project("repository/app"));
  await host.play(above, "Change the top", [bash("echo new > top.txt")]);
  await assert.rejects(undo(below, 1), /workspace-write, does not allow writing .*top\.txt/);
  await host.command(below, "/permission danger-full-access");
  assert.equal((await undo(below, 1)).verdict, "done");
  assert.equal(repository.read("top.txt"), "old\n");
});

test("two projects in one repository each list and undo their own commands' changes", async () => {
  const repository = host.project("monorepo");
  plainGit(repository.root, ["init"]);
  const [web, api] = ["web", "api"].map((name) => host.project(`monorepo/${name}`, { "keep.txt": "" }));
  const sessions = [await host.session(web), await host.session(api)];
  const meet = (other) =>
    bash(`echo x > made.txt; until [ -e ../${other}/made.txt ]; do sleep 0.05; done; sleep 0.5`);
  await Promise.all([
    host.play(sessions[0], "Work on the web", [meet("api")]),
    host.play(sessions[1], "Work on the API", [meet("web")]),
  ]);
  const [[one], [other]] = await Promise.all(sessions.map(turnsOf));
  assert.deepEqual([listed(one), listed(other)], [["created web/made.txt"], ["created api/made.txt"]]);
  assert.equal((await undo(sessions[0], one.turn)).verdict, "done");
  assert.equal(api.read("made.txt"), "x\n");
});

test("another site's page gets no answer, and a bad request gets its reason", async () => {
  const { session } = await begin();
  const batch = [{ session, method: "log" }];
  assert.equal((await host.post("turnback", "requests", batch, { origin: "http://other.test" })).status, 403);
  await assert.rejects(host.ask(session, "close"), /Unknown method/);
  await assert.rejects(undo(session, 9), /no turn 9/);
  await assert.rejects(host.ask("session-unknown", "log"), /not found/);
  assert.doesNotMatch(host.output, /turnback:/);
});

test("the agent works on when the store is gone, and recording resumes when it can", async () => {
  const { project, session } = await begin();
  await host.play(session, "Before the loss", [write("a.txt", "a\n")]);
  rmSync(host.home, { recursive: true });
  host.project("").write("turnback", "A file stands where the stores were.");
  await host.play(session, "Without a store", [write("b.txt", "b\n"), bash("echo c > c.txt")]);
  assert.equal(project.read("b.txt") + project.read("c.txt"), "b\nc\n");
  assert.doesNotMatch(
    JSON.stringify(host.model.requests.at(-1).filter(({ role }) => role === "tool")),
    /Error/,
  );
  await assert.rejects(host.ask(session, "open"), /ENOTDIR/);
  rmSync(host.home);
  await host.play(session, "With a store again", [bash("echo d > d.txt")]);
  assert.deepEqual(listed((await turnsOf(session)).find(({ key }) => key === "3")), ["created d.txt"]);
});
