// What a command does to, or takes from, paths outside its workspace.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { symlinkSync, truncateSync } from "node:fs";
import { test } from "node:test";
import { filesOf } from "../support/turns.mjs";
import { git, setUp, storedText } from "./neighbours.mjs";

for (const command of ["rm ../notes/n.md", "rm link/n.md"]) {
  test(`a bare undo stops once at a turn that changed only outside paths: ${command}`, (t) => {
    const { project, session, at } = setUp(t);
    symlinkSync(at("notes"), project.at("link"));
    session.turn("here", "echo A > a");
    session.turn("there", command);
    const { status, stdout } = project.cli(["undo"]);
    assert.deepEqual([status, project.read("a")], [1, "A\n"]);
    assert.match(stdout, /n\.md .*--file/);
    assert.match(project.cli(["undo"]).stdout, /Undid turn 1/);
  });
}

test("a turn whose own files were undone by name is not taken for a kept one", (t) => {
  const { project, session } = setUp(t);
  session.turn("both", "echo A > a; rm ../notes/n.md");
  project.cli(["undo", "--file", "a"]);
  assert.match(project.cli(["undo"]).stdout, /n\.md .*--file/);
});

test("an undo says which outside changes --file takes", (t) => {
  const { project, session, read } = setUp(t);
  project.write({ "../user/.ssh/id_rsa": "a key\n" });
  session.turn("lose", "rm -r ~/.ssh");
  assert.match(project.cli(["undo"]).stdout, /id_rsa +Its contents were not captured/);
  session.turn("move", "mv ../notes/n.md .");
  assert.match(project.cli(["undo"]).stdout, / n\.md +It was moved in from .*notes.n\.md\. --file/);
  assert.equal(project.cli(["undo", "--file", "n.md"]).status, 0);
  assert.equal(read("notes/n.md"), "note\n");
});

for (const command of [
  "gzip ../notes/n.md",
  "gzip -r ../notes",
  "cd ../notes && gzip n.md",
  "find ../notes -name '*.md' | xargs rm",
  'for f in $(ls ../notes/*.md); do rm "$f"; done',
  "tar cf /dev/null -C .. notes --remove-files",
]) {
  test(`an outside path that a command is known to remove comes back: ${command}`, (t) => {
    const { project, session, read } = setUp(t);
    session.turn("tidy", command);
    assert.equal(read("notes/n.md"), undefined);
    assert.equal(project.cli(["log"]).stdout.match(/D .*n\.md /g).length, 1);
    assert.equal(project.cli(["undo", "--file", "../notes"]).status, 0);
    assert.equal(read("notes/n.md"), "note\n");
  });
}

test("an outside database comes back with its log, through a link too", (t) => {
  const { project, session, at } = setUp(t);
  // It ends without closing, so what it wrote stays in the log.
  const script = `import os, sqlite3, sys
db = sqlite3.connect(sys.argv[1], isolation_level=None)
db.execute("pragma journal_mode = wal")
print(db.execute(sys.argv[2]).fetchall(), flush=True)
os._exit(0)`;
  project.write({ "sql.py": script });
  const sql = (text) => execFileSync("python3", [project.at("sql.py"), at("app.db"), text]).toString();
  sql("create table t as select 7");
  symlinkSync(at("app.db"), project.at("app.db"));
  session.prompt("drop");
  session.call("Bash", { command: "sqlite3 app.db 'drop table t'" }, () => sql("drop table t"));
  session.send("Stop");
  assert.equal(project.cli(["undo", "--file", ".."]).status, 0);
  assert.equal(sql("select * from t").trim(), "[(7,)]");
});

test("nothing is stored of an outside path that is only read", (t) => {
  const { project, session, stores } = setUp(t);
  project.write({ "../notes/n.md": "confidential\n", "../web/y": "confidential\n" });
  session.prompt("look");
  for (const command of [
    ...["less", "xxd", "source", "unzip -l", "gzip -c", "pip install -r", "ffmpeg -i"].flatMap((program) => [
      `${program} ../notes/n.md`,
      `${program} ../web/y`,
    ]),
    "tar czf b.tgz ../notes; tar czf b.tgz -C ../notes .",
    "gcc -I../notes a.c; fd n ../web; tool --dir ../notes ../web/$NAME",
    'cat ../notes/n.md > "$OUT"; ls ../notes | head; rm "$OUT"',
    "find ../notes -exec xxd {} +; find ../web | xargs xxd",
    "cd ../notes && less n.md",
  ]) {
    session.call("Bash", { command }, () => {});
  }
  session.send("Stop");
  assert.deepEqual(stores(), ["project"]);
  assert.match(project.cli(["doctor"]).stdout, /1 turn, 1 version,/);
  assert.doesNotMatch(storedText(project), /confidential/);
  assert.match(project.cli(["log"]).stdout, /no files changed/);
});

for (const [script, path, notice] of [
  ['rm "$1"', "../notes/n.md", /Removed .*n\.md, which was not stored/],
  ['echo new > "$1"', "../web/y", /Changed .*web.y, which was not stored/],
  ['rm "$1"/deep/d.csv', "../notes", /Changed .*notes, which was not stored/],
]) {
  test(`what an unknown program does to a path that it is given is named: ${script}`, (t) => {
    const { project, session } = setUp(t);
    project.write({ "tool.sh": script });
    session.turn("here", "echo A > a");
    session.turn("there", `sh tool.sh ${path}`);
    assert.match(project.cli(["log"]).stdout, notice);
    assert.match(project.cli(["undo"]).stdout, notice);
    assert.equal(project.read("a"), "A\n");
  });
}

test("a program's script, settings and surroundings are not captured for being named", (t) => {
  const { project, session, stores } = setUp(t);
  project.write({ "../web/tool.py": "", "../user/.config/app/token": "mine\n" });
  const before = () => project.cli(["doctor"]).stdout.match(/\d+ versions?/)[0];
  session.turn("start", "touch a");
  const versions = before();
  session.turn("look", "python3 ../web/tool.py .. ~/.config /etc/passwd; grep -r 'a(' ../web > /dev/null");
  assert.deepEqual([stores(), before()], [["project"], versions]);
});

test("a folder that a program runs in, and that holds too much, is named", (t) => {
  const { project, session, at } = setUp(t);
  truncateSync(at("notes/n.md"), 2 ** 30);
  session.turn("train", "cd ../notes && python3 -c pass");
  assert.match(project.cli(["log"]).stdout, /May have changed .*notes/);
});

for (const commands of [
  ["cp ~/.kube/config copy"],
  ["cat < ~/.kube/config > copy; echo more >> copy"],
  ["cp -r ~/.kube copy"],
  ["mv ~/.kube/config copy"],
  ["cp ~/.kube/config copy && rm -r ~/.kube"],
  ["cp ../notes/diary copy"],
  ["sh ../copy.sh", "rm ../notes/diary"],
]) {
  test(`a copy of an outside file reaches no export or tool: ${commands.join(", then ")}`, (t) => {
    const { project, session, at, read } = setUp(t);
    project.write({
      "../user/.kube/config": "confidential cluster\n",
      "../notes/diary": "confidential diary\n",
      "../copy.sh": "cp ../notes/diary copy",
    });
    session.turn("copy", ...commands, "echo harmless > b");
    session.turn("edit", "test -f copy && echo later >> copy");
    project.cli(["export", "1", "-o", at("page.html")]);
    assert.deepEqual(
      ["confidential", "harmless"].map((it) => read("page.html").includes(it)),
      [false, true],
    );
    assert.match(project.cli(["search", "confidential"]).stdout, /No match/);
    assert.match(project.cli(["search", "harmless"]).stdout, /^b /);
  });
}

test("to read an outside file hides nothing else that the command writes", (t) => {
  const { project, session } = setUp(t);
  session.turn("go", "cat ../notes/n.md; echo harmless > b");
  assert.deepEqual(project.log().map(filesOf), [["created b"]]);
  assert.match(project.cli(["search", "harmless"]).stdout, /^b /);
});

test("a worktree whose files come back is put on git's list by the command given", (t) => {
  const { project, session, at } = setUp(t);
  git(project.root, "worktree", "add", "../feat");
  project.write({ "../feat/new": "work\n" });
  session.turn("clean up", "git worktree remove --force feat");
  const [, command] = project.cli(["undo", "--file", "../feat"]).stdout.match(/git's worktrees.*back: (.*)/);
  execFileSync("/bin/sh", ["-ec", command], { stdio: "pipe" });
  assert.equal(git(at("feat"), "status", "-sb").toString(), "## feat\n?? new\n");
});

test("forget erases a file from the history of the workspace that it lies in", (t) => {
  const { project, session, at } = setUp(t);
  session.turn("here", "rm ../web/y");
  project.cli(["run", "--", "sh", "-c", "echo later > z"], { cwd: at("web") });
  for (const name of ["y", "z"]) {
    assert.match(project.cli(["forget", `../web/${name}`]).stdout, /Erased 1 edit .* in .*web/);
  }
  assert.match(project.cli(["search", "old"], { cwd: at("web") }).stdout, /No match/);
  assert.equal(project.cli(["forget", "../web/y"]).status, 1);
});

for (const command of ["find link/ -type f -delete", "find link/. -type f | xargs rm"]) {
  test(`a closing slash leads a command through a link: ${command}`, (t) => {
    const { project, session, at, read } = setUp(t);
    symlinkSync(at("notes"), project.at("link"));
    session.turn("clean", command);
    assert.equal(project.cli(["undo", "--file", ".."]).status, 0);
    assert.equal(read("notes/n.md"), "note\n");
  });
}

test("what a command removes by following a link is named", (t) => {
  const { project, session, at } = setUp(t);
  symlinkSync(at("notes"), project.at("link"));
  session.turn("clean", "find -L link -type f -delete");
  assert.match(project.cli(["log"]).stdout, /notes/);
});
