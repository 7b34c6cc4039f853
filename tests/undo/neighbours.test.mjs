import assert from "node:assert/strict";
import { readFileSync, renameSync, rmSync } from "node:fs";
import { test } from "node:test";
import { history, lines } from "../support/history.mjs";
import { onTerminal } from "../support/terminal.mjs";

test("a turn's import and function come out from between their neighbours", (t) => {
  const fn = (name) => `\n\ndef ${name}():\n    return 1\n`;
  const project = history(t, "m.py", [
    `import os\n${fn("a")}`,
    `import os\nimport re\n${fn("a")}${fn("b")}`,
    `import os\nimport re\nimport sys\n${fn("a")}${fn("b")}${fn("c")}`,
  ]);
  project.expect(0, "undo 1", `import os\nimport sys\n${fn("a")}${fn("c")}`);
});

test("the file's parser sees through a formatter and a shared list", (t) => {
  const project = history(t, "m.ts", [
    "import { a } from 'x'\n",
    "import { a, b } from 'x'\ncall('one', 'two')\n",
    "import { a, b, c } from 'x'\ncall('one', 'two')\n",
  ]);
  project.write({ "m.ts": 'import { a, b, c } from "x";\ncall(\n  "one",\n  "two",\n);\n' });
  project.expect(0, "undo 1", 'import { a, c } from "x";\n');
});

test("lines are followed through a rename, and with carriage returns for line ends", (t) => {
  const version = (changed) => lines(changed).replaceAll("\n", "\r");
  const project = history(t, "a", [version({}), version({ 2: "one", 20: "two" })]);
  renameSync(project.at("a"), project.at("b"));
  project.write({ b: version({ 2: "one", 3: "hand", 20: "two" }) });
  assert.deepEqual([project.log()[0].added, project.statuses()], [2, "pending"]);
  assert.equal(project.cli(["undo", "1", "--file", "a", "--hunk", "1"]).status, 0);
  assert.equal(project.read("b"), version({ 3: "hand", 20: "two" }));
});

test("a refusal gives the prompt, the three sides and what each way on would remove", (t) => {
  const later = Array.from({ length: 6 }, (_, index) => lines({ 5: `x = 2 + ${index}` }));
  const project = history(t, "a", [lines({ 5: "x = 1" }), lines({ 5: "x = 2" }), ...later]);
  assert.equal(
    project.expect(1, "undo 1", later.at(-1)),
    `Cannot undo turn 1. Nothing was written.
  > prompt 1
  a  conflict: Changed since by 6 turns from 2 to 7, in a way that does not merge.
    Line 5, changed by 6 turns from 2 to 7:
      turn 1 x = 2
      now    x = 2 + 5
      wanted x = 1
      or     x = 1 + 5
To go on, add one of:
  --with-later also take back the hunks that build on it, by 6 turns from 2 to 7
  --merge      remove nothing later: write conflict markers for you to settle
  --force      overwrite 1 line changed by 6 turns from 2 to 7
`,
  );
});

const built = [lines({}), lines({ 5: "first" }), lines({ 5: "second", 25: "unrelated" })];

test("--with-later takes only the hunks that depend on the turn, and its redo only the turn", (t) => {
  const project = history(t, "a", built);
  assert.match(
    project.expect(0, "undo 1 --with-later", lines({ 25: "unrelated" })),
    /later changes by turn 2/,
  );
  assert.equal(project.statuses(), "undone mixed");
  project.expect(0, "redo 1", lines({ 5: "first", 25: "unrelated" }));
  project.expect(0, "redo", built[2]);
  assert.equal(project.statuses(), "pending pending");
});

test("--force spares the neighbours of the lines that clash", (t) => {
  const project = history(t, "log.md", ["#\n", "#\n- A\n", "#\n- A\n- B\n"]);
  project.write({ "log.md": "#\n* reworded\n- B\n" });
  assert.match(project.expect(0, "undo 1 --force", "#\n- B\n"), /by you or another program/);
});

test("--merge writes markers and exits with 3, and --resolved waits until they are gone", (t) => {
  const project = history(t, "a", built);
  const marked = "<<<<<<< current, from turn 2\nsecond\n=======\nline 5\n>>>>>>> without turn 1";
  project.expect(3, "undo 1 --merge", lines({ 5: marked, 25: "unrelated" }));
  assert.match(project.expect(1, "undo 1 --resolved"), /still holds conflict markers/);
  assert.match(project.expect(0, "status"), /With conflict markers.*\n {2}a {2}in turn 1\n/);
  project.run("mv a z");
  assert.match(project.expect(0, "status"), /With conflict markers.*\n {2}z {2}in turn 1\n/);
  project.run("mv z a");
  project.expect(0, "redo", built[2]);
  project.expect(3, "undo 1 --merge");
  project.write({ a: lines({ 5: "mine", 25: "unrelated" }) });
  assert.doesNotMatch(project.expect(0, "status"), /markers/);
  project.expect(0, "undo 1 --resolved", lines({ 5: "mine", 25: "unrelated" }));
  assert.match(project.statuses(), /^undone pending/);
});

test("a file that was added to, deleted or made binary since has a way through too", (t) => {
  const created = history(t, "a", [undefined, "x\n", "x\ny\n"]);
  created.expect(1, "undo 1", "x\ny\n");
  created.expect(0, "undo 1 --with-later");
  assert.deepEqual([created.read("a"), created.statuses()], [undefined, "undone undone"]);

  const deleted = history(t, "a", [lines({}), lines({ 2: "one" }), lines({ 2: "one", 20: "two" })]);
  rmSync(deleted.at("a"));
  deleted.expect(0, "undo 1 --with-later", lines({ 20: "two" }));

  const binary = history(t, "a", ["a\n", "b\n", "\0"]);
  assert.doesNotMatch(binary.expect(1, "undo 1 --merge", "\0"), /--merge/);
  binary.expect(0, "undo 1 --force", "a\n");
});

test("several turns are undone together", (t) => {
  const project = history(t, "a", ["a\n", "a\n1\n", "a\n1\n2\n", "a\none\n2\n"]);
  project.expect(2, "undo 1 9", "a\none\n2\n");
  project.expect(0, "undo 3 1", "a\n2\n");
});

test("at a terminal, conflicts are settled one at a time", { skip: process.platform === "win32" }, (t) => {
  const version = (line) => lines({ 2: `a${line}`, 9: `b${line}`, 16: `c${line}`, 23: `d${line}` });
  const project = history(t, "a", [version(" = 1"), version(" = 2"), version("_ms = 2")]);
  const env = { EDITOR: "sed -i.bak s/2/typed/" };
  onTerminal(project, ["undo", "1"], ["s", "k", "q"], { env });
  assert.equal(readFileSync(project.at("a"), "utf8"), version("_ms = 2"));
  const { stdout, status } = onTerminal(project, ["undo", "1"], ["s", "k", "u", "s", "e"], { env });
  assert.match(stdout, /Conflict 4 of 4/);
  assert.deepEqual(
    [status, project.read("a")],
    [0, lines({ 2: "a_ms = 2", 9: "b = 1", 16: "c_ms = 1", 23: "d_ms = typed" })],
  );
});

test("a note says which later turn uses what an undo removes", (t) => {
  const project = history(t, "lib.py", ["x = 1\n", "x = 1\ndef rotate():\n    pass\n"]);
  project.run("echo 'from lib import rotate' > main.py");
  assert.match(
    project.expect(0, "undo 1", "x = 1\n"),
    /turn 2 uses `rotate`, which this removes \(main\.py\)/,
  );
});

test("one redo takes back an undo that was begun with --merge and ended with --resolved", (t) => {
  const project = history(t, "a", [built[0]]);
  project.cli(["run", "--", "/bin/sh", "-c", "cat > a; echo made > new"], { input: built[1] });
  project.turn(built[2]);
  project.expect(3, "undo 1 --merge");
  project.write({ a: lines({ 5: "mine" }) });
  project.expect(0, "undo 1 --resolved");
  assert.match(project.expect(1, "redo", lines({ 5: "mine" })), /now +mine/);
  project.expect(0, "redo --force", lines({ 5: "second" }));
  assert.equal(project.read("new"), "made\n");
});
