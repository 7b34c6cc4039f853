import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { scratch } from "../support/scratch.mjs";
import { onTerminal } from "../support/terminal.mjs";

const lines = (count) => Array.from({ length: count }, (_, index) => `line ${index + 1}\n`).join("");

test("run records a command and exits as it does, with no git anywhere", (t) => {
  const project = scratch(t, { "src/a.ts": "one\ntwo\n" });
  const env = { ...project.env, PATH: "" };
  const { status, stdout } = project.run("printf 'one\\n2\\n3\\n' > src/a.ts; echo said; exit 3", { env });
  assert.deepEqual([status, stdout], [3, "said\n"]);
  const [{ turn, session, agent, added, removed, files }] = project.log();
  assert.deepEqual(
    { turn, session, agent, added, removed },
    { turn: 1, session: "run", agent: "run", added: 2, removed: 1 },
  );
  assert.deepEqual(
    files.map(({ path, kind, status, added, removed }) => [path, kind, status, added, removed]),
    [["src/a.ts", "modified", "pending", 2, 1]],
  );
  assert.equal(project.cli(["undo", "--file", "a.ts"], { env, cwd: project.at("src") }).status, 0);
  assert.equal(project.read("src/a.ts"), "one\ntwo\n");
});

test("a piped diff is a patch that git applies in both directions", (t) => {
  const project = scratch(t, {
    edit: lines(30),
    gone: "x\n",
    old: lines(20),
    "中 文": "a\r\nb",
    bin: "\0\x01",
    mode: "m\n",
    swap: "f\n",
  });
  const git = (...args) => execFileSync("git", args, { cwd: project.root, input: patch });
  const before = project.snapshot();
  project.run(`sed -i s/2/two/ edit; rm gone swap; mv old new; echo more >> new; printf 'c' >> '中 文'; printf '\\0\\2' > bin
    chmod 755 mode; ln -s edit link; : > empty; mkdir swap; echo in > swap/in; printf x > "$(printf 'gbk\\326\\320')"`);
  const after = project.snapshot();
  const patch = project.cli(["diff"], { encoding: "buffer" }).stdout;
  assert.equal(project.cli(["undo"]).status, 0);
  assert.deepEqual(project.snapshot(), before);
  git("apply");
  assert.deepEqual(project.snapshot(), after);
  git("apply", "-R");
  assert.deepEqual(project.snapshot(), before);
});

test("with no turn, undo walks back through the turns, and asks for a kept one's number", (t) => {
  const project = scratch(t);
  for (const script of ["echo 1 > a", "echo 2 > b", "mkdir empty", "true"]) project.run(script);
  assert.equal(project.cli(["keep", "1"]).status, 0);
  assert.match(project.cli(["undo"]).stdout, /Undid turn 3/);
  assert.match(project.cli(["undo"]).stdout, /Undid turn 2/);
  const asked = project.cli(["undo"]);
  assert.deepEqual([asked.status, Object.keys(project.snapshot())], [1, ["a"]]);
  assert.match(asked.stderr, /turnback undo 1/);
  assert.deepEqual(
    ["undo 1", "undo", "redo", "redo", "redo", "redo"].map((line) => project.cli(line.split(" ")).status),
    [0, 1, 0, 0, 0, 1],
  );
  assert.deepEqual(Object.keys(project.snapshot()), ["a", "b", "empty"]);
});

test("a refusal says where, who and what next; a dry run writes nothing", (t) => {
  const project = scratch(t, { a: lines(9) });
  project.run("sed -i s/5/five/ a; echo b > b");
  project.run("sed -i s/five/V/ a");
  const before = project.snapshot();
  const { status, stdout } = project.cli(["undo", "1"]);
  assert.equal(status, 1);
  assert.match(stdout, /by turn 2.*Line 5.*now +line V.*wanted line 5.*--partial.*--force/s);
  const preview = JSON.parse(project.cli(["undo", "1", "--force", "--dry-run", "--json"]).stdout);
  assert.deepEqual(
    preview.files.map(({ path, forced }) => [path, forced]),
    [
      ["a", true],
      ["b", false],
    ],
  );
  assert.deepEqual(project.snapshot(), before);
});

test("log numbers a turn's edits for --edit", (t) => {
  const project = scratch(t);
  project.run("echo a > a; echo b > b");
  const [, edit] = /edit (\d+) {2}A b/.exec(project.cli(["log", "1"]).stdout);
  assert.match(project.cli(["diff", "--edit", edit]).stdout, /^diff --git a\/b b\/b/);
  assert.equal(project.cli(["undo", "--edit", edit]).status, 0);
  assert.deepEqual(Object.keys(project.snapshot()), ["a"]);
});

test("bad usage exits 2 and names the cause", (t) => {
  const project = scratch(t, { a: "a\n" });
  assert.deepEqual([project.log(), project.cli(["undo"]).status, existsSync(project.home)], [[], 1, false]);
  project.run("echo b > a");
  for (const [line, message] of [
    ["undo 7", /There is no turn 7/],
    ["undo x", /whole number/],
    ["undo --hunk 1", /--hunk needs --file/],
    ["undo --file a --hunk 2", /no hunk 2: the change has 1/],
    ["undo 1 --file nope", /No change to nope/],
    ["undo --edit 99", /no edit 99/],
    ["run -- no-such-program", /no such command/],
    ["frobnicate", /unknown command/],
  ]) {
    const { status, stderr } = project.cli(line.split(" "));
    assert.equal(status, 2, line);
    assert.match(stderr, message);
  }
  assert.equal(project.read("a"), "b\n");
});

test("on a terminal, a diff has colour and word marks, and no text can inject an escape", (t) => {
  const evil = "\x1b]0;owned\x07\x9b2J\u202e";
  const project = scratch(t, { words: "let total = 1;\n" });
  writeFileSync(project.at("../script"), `echo 'let total = 2;' > words; echo '${evil}' > 'name${evil}'`);
  project.cli(["run", "-m", evil, "--", "/bin/sh", "../script"]);
  project.write({ [`name${evil}`]: `${evil}!\n` });
  const outputs = [["diff"], ["log"], ["log", "1"], ["log", "--json"], ["undo", "--dry-run"]].map(
    (args) => onTerminal(project, args).stdout,
  );
  assert.ok(outputs[0].includes("\x1b[32m+let total = \x1b[7m2\x1b[27m"), outputs[0]);
  for (const output of outputs) {
    assert.match(output, /owned/);
    for (const raw of ["\x1b]", "\x07", "\x9b", "\u202e"]) assert.ok(!output.includes(raw));
  }
});

test("on a terminal, a refusal asks, and one key answers", (t) => {
  const project = scratch(t);
  project.run("echo a > a; echo b > b");
  project.write({ a: "mine\n" });
  assert.deepEqual([onTerminal(project, ["undo"], "n").status, project.read("b")], [1, "b\n"]);
  assert.deepEqual(
    [onTerminal(project, ["undo"], "p").status, project.read("a"), project.read("b")],
    [0, "mine\n", undefined],
  );
});

test("keep --all keeps no more than the file or folder named", (t) => {
  const project = scratch(t);
  project.run("echo 1 > a; echo 2 > b");
  project.run("echo 3 > a");
  assert.equal(project.cli(["keep", "--all", "1"]).status, 2);
  assert.equal(project.cli(["keep", "--all", "--file", "a"]).status, 0);
  assert.deepEqual(
    project.log().flatMap(({ files }) => files.map(({ path, status }) => `${path} ${status}`)),
    ["a kept", "b pending", "a kept"],
  );
});

test("--json prints an outcome when there is nothing to undo", (t) => {
  const project = scratch(t);
  const ask = () => {
    const { status, stdout } = project.cli(["undo", "--json"]);
    const { verdict, files } = JSON.parse(stdout);
    assert.deepEqual([status, verdict, files], [1, "nothing", []]);
  };
  ask();
  project.run("true");
  ask();
  project.run("echo 1 > a");
  project.cli(["keep"]);
  ask();
});
