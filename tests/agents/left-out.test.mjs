// A pause or an exclusion holds whatever asks, and whatever goes wrong.
import assert from "node:assert/strict";
import { mkdirSync, renameSync } from "node:fs";
import { test } from "node:test";
import { startServer } from "../support/hook-session.mjs";
import { setUp, storedText } from "./neighbours.mjs";

async function toolsOf(project) {
  const server = await startServer(project);
  return async (name, args) => JSON.stringify(await server.request("tools/call", { name, arguments: args }));
}

test("a new exclusion holds at once, for tools and comments", async (t) => {
  const { project, session } = setUp(t);
  session.turn("make", "echo old > e.sql");
  project.cli(["config", "exclude", '["*.sql"]']);
  project.write({ "e.sql": "confidential\n", "new.sql": "confidential\n" });
  const tool = await toolsOf(project);
  for (const path of ["e.sql", "new.sql"]) {
    await tool("timeline_versions", { path });
    assert.equal(project.cli(["comment", `${path}:1`, "look"]).status, 2);
  }
  assert.equal(project.log().length, 1);
  assert.match(project.cli(["doctor"]).stdout, /1 turn, 2 versions,/);
  assert.match(await tool("search_versions", { query: "confid" }), /No match/);
  assert.equal(session.prompt("next"), undefined);
  assert.doesNotMatch(storedText(project), /confidential/);
});

test("an exclusion holds outside the workspace, for commands and file tools", (t) => {
  const { project, session, at } = setUp(t);
  project.cli(["config", "exclude", JSON.stringify(["*.dump", "deep/", at("notes/n.md")])]);
  const paths = ["o.dump", "notes/deep/d.csv", "notes/n.md"];
  for (const path of paths) project.write({ [`../${path}`]: "confidential\n" });
  session.prompt("go");
  for (const path of paths) session.call("Write", { file_path: at(path) }, () => {});
  session.shell("rm -r ../o.dump ../notes");
  assert.doesNotMatch(storedText(project), /confidential/);
});

test("while paused, no question stores a file, and status and doctor say why", async (t) => {
  const { project, session } = setUp(t);
  session.turn("before", "echo 1 > a");
  project.cli(["pause"]);
  project.write({ a: "confidential\n" });
  assert.match(await (await toolsOf(project))("timeline_versions", { path: "a" }), /paused/);
  for (const args of [["comment", "a:1", "look"], ["checkpoint", "c"], ["why", "a"], ["log"]]) {
    assert.match(project.cli(args).stderr, /paused/);
  }
  for (const command of ["status", "doctor"]) assert.match(project.cli([command]).stdout, /is paused/);
  assert.equal(JSON.parse(project.cli(["status", "--json"]).stdout).recordingOff, "paused");
  assert.doesNotMatch(storedText(project), /confidential/);
});

test("settings that cannot be read switch recording off, and stop no command", (t) => {
  const { project, session } = setUp(t);
  session.turn("before", "echo 1 > a");
  project.write({ "../home/settings.json": '{"exclude": ["*.dump"],}' });
  assert.match(session.send("UserPromptSubmit", { prompt: "confidential" }).systemMessage, /settings\.json/);
  session.shell("echo confidential > k.dump");
  assert.match(project.run("echo confidential > b").stderr, /not recorded.*settings\.json/);
  assert.equal(project.read("b"), "confidential\n");
  const { status, stdout } = project.cli(["doctor"]);
  assert.deepEqual([status, /settings\.json/.test(stdout)], [1, true]);
  assert.equal(project.log().length, 1);
  assert.doesNotMatch(storedText(project), /confidential/);
});

for (const hasHistory of [true, false]) {
  test(`a pause follows a renamed project ${hasHistory ? "with" : "without"} a history`, (t) => {
    const { project, at } = setUp(t);
    if (hasHistory) project.run("echo 1 > a");
    project.cli(["pause"]);
    const there = { cwd: at("renamed") };
    renameSync(project.root, there.cwd);
    assert.match(project.run("echo 2 > a", there).stderr, /paused/);
    mkdirSync(project.root);
    assert.equal(project.cli(["resume"]).status, 0);
    assert.match(project.run("echo 3 > a", there).stderr, /paused/);
    assert.match(project.cli(["resume"], there).stdout, /has resumed/);
    assert.equal(project.run("echo 4 > a", there).stderr, "");
  });
}
