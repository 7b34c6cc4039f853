// What Turnback says can be had back, can be; and it says what cannot.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { hookSession, startServer } from "../support/hook-session.mjs";
import { BINARY } from "../support/scratch.mjs";
import { projectWith } from "./project.mjs";

const BIG = "x".repeat(17 << 20);

test("a checkpoint that is the first capture holds a large file", (t) => {
  const project = projectWith(t, { big: BIG });
  project.cli(["checkpoint", "c"]);
  project.write({ big: "small" });
  assert.equal(project.cli(["restore", "--at", "c"]).status, 0);
  assert.equal(project.read("big").length, BIG.length);
});

test("a checkpoint names the source that it lacks", (t) => {
  const project = projectWith(t, { big: BIG });
  project.cli(["config", "ignoredMiB", "1"]);
  assert.match(project.cli(["checkpoint", "c"]).stdout, /lacks big/);
});

for (const who of ["you", "the agent"]) {
  test(`the advice brings back a project that ${who} deleted`, (t) => {
    const project = projectWith(t, { a: "a\n", "d/k": "k\n" });
    const cli = (args, options) => project.cli(args, { ...options, cwd: project.folder });
    const session = hookSession({ ...project, cli });
    session.turn("edit", "echo b >> a");
    if (who === "you") rmSync(project.root, { recursive: true });
    else session.turn("delete", "cd .. && rm -rf project");
    assert.doesNotMatch(cli(["log", "--all"]).stdout, /no files changed/);
    const { stderr } = cli(["undo"]);
    assert.doesNotMatch(stderr, /u000a/);
    const command = stderr.match(/To bring it back: (.*)/)[1].replace("&& turnback", '&& "$0"');
    execFileSync("/bin/sh", ["-ec", command, BINARY], { env: project.env });
    assert.deepEqual([project.read("a"), project.read("d/k")], ["a\nb\n", "k\n"]);
  });
}

test("diff and list_turns name what no undo takes back", async (t) => {
  const project = projectWith(t, { "node_modules/x/i": "1" });
  project.run("rm -r node_modules");
  assert.match(project.cli(["diff", "1"]).stderr, /Removed node_modules/);
  assert.match(project.cli(["diff", "1", "--stat"]).stdout, /Removed node_modules/);
  const answer = await (await startServer(project)).request("tools/call", {
    name: "list_turns",
    arguments: {},
  });
  assert.match(JSON.stringify(answer), /Removed node_modules/);
});

test("a repair keeps the turns of a database whose first byte is bad", (t) => {
  const project = projectWith(t, { a: "a\n" });
  project.run("echo b >> a");
  const file = project.storeFiles().find((path) => path.endsWith("history.db"));
  project.python(
    `import sqlite3; sqlite3.connect(${JSON.stringify(file)}).execute("pragma wal_checkpoint(truncate)")`,
  );
  writeFileSync(file, readFileSync(file).fill("X", 0, 1));
  assert.match(project.cli(["doctor", "--repair"]).stdout, /kept 1 turn/);
  assert.equal(project.cli(["undo"]).status, 0);
  assert.equal(project.read("a"), "a\n");
});
