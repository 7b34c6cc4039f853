import assert from "node:assert/strict";
import { chmodSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { storeFolder } from "../support/store.mjs";
import { fn, numbers, repository, reviewed } from "./project.mjs";

test("a turn is committed alone from between its neighbours, and the rest later", (t) => {
  const project = repository(t, { "a.js": fn("start") });
  const { turn, ok, git, read, write, statuses } = project;
  for (const name of ["one", "two", "three"]) turn(`Add ${name}`, { "a.js": `${read("a.js")}\n${fn(name)}` });
  write({ "a.js": `// by hand\n${read("a.js")}` });
  const [before, holding] = [read("a.js"), (...names) => ["start", ...names].map(fn).join("\n")];

  assert.match(ok("commit", "2"), /^Committed turn 2 as \w{7}: Add two\n {2}a\.js\n/);
  assert.equal(git("show", "HEAD:a.js"), holding("two"));
  assert.equal(git("status", "--porcelain"), " M a.js\n");
  assert.deepEqual(statuses(), ["pending", "kept", "pending"]);
  assert.equal(project.cli(["commit", "2"]).status, 1);

  ok("commit", "3", "-m", "Mine");
  assert.deepEqual(
    [git("show", "HEAD:a.js"), git("log", "-1", "--format=%B")],
    [holding("two", "three"), "Mine\n\n"],
  );
  ok("keep", "1");
  ok("commit");
  assert.equal(git("show", "HEAD:a.js"), holding("one", "two", "three"));
  assert.equal(git("log", "-1", "--format=%s"), "Add one\n");
  assert.equal(project.cli(["commit"]).status, 1);
  assert.equal(read("a.js"), before);
  assert.deepEqual(
    readdirSync(storeFolder(project)).filter((name) => name.startsWith("commit")),
    [],
  );
});

test("what else is staged stays staged, even in the same file", (t) => {
  const { turn, ok, git, read, write } = repository(t, { "a.txt": numbers(20), "b.txt": "b\n" });
  write({ "a.txt": read("a.txt").replace("line 2\n", "staged\n"), "b.txt": "staged\n" });
  git("add", ".");
  turn("Change the end", "sed -i 's/line 19/turn/' a.txt");
  ok("commit", "1");
  assert.equal(git("show", "HEAD:a.txt"), numbers(20).replace("line 19", "turn"));
  assert.equal(git("status", "--porcelain"), "M  a.txt\nM  b.txt\n");
  assert.deepEqual(git("diff", "--cached").match(/^\+\w.*/gm), ["+staged", "+staged"]);
});

test("a turn that builds on an uncommitted one names it", (t) => {
  const { turn, cli, ok, git, write, read } = repository(t, { "a.txt": numbers(20) });
  turn("one", "sed -i 's/line 5/five/' a.txt; echo new > b.txt");
  turn("two", "sed -i 's/line 15/fifteen/' a.txt");
  turn("three", "sed -i 's/five/FIVE/' a.txt; echo more >> b.txt");
  const { status, stdout } = cli(["commit", "3"]);
  assert.equal(status, 1);
  assert.match(stdout, /a\.txt depends on turn 1,.*\n.*b\.txt depends on turn 1,.*\n.*turnback commit 1 3\n/);
  assert.equal(git("rev-list", "--count", "HEAD"), "1\n");
  ok("commit", "1", "3");
  assert.equal(git("show", "HEAD:a.txt"), numbers(20).replace("line 5", "FIVE"));

  write({ "a.txt": read("a.txt").replace("line 9", "by hand") });
  turn("four", "sed -i 's/by hand/over it/' a.txt");
  assert.match(cli(["commit", "4"]).stdout, /a\.txt depends on changes that no turn made/);
});

test("bare, it takes the kept hunks and no undone or pending one", (t) => {
  const { turn, ok, git } = repository(t, { "a.txt": numbers(40) });
  turn("Three words", "sed -i 's/^line 2$/two/; s/line 20/twenty/; s/line 39/last/' a.txt");
  ok("keep", "--file", "a.txt", "--hunk", "1");
  ok("undo", "--file", "a.txt", "--hunk", "3");
  ok("commit");
  assert.equal(git("show", "HEAD:a.txt"), numbers(40).replace("line 2", "two"));
  ok("commit", "1");
  assert.equal(git("status", "--porcelain"), "");
});

test("renames, deletions, modes, links, binaries and odd names go in, and private files stay out", (t) => {
  const files = { ".gitignore": "*.local\n", old: numbers(9), gone: "x\n", "run.sh": "true\n" };
  const { turn, ok, git } = repository(t, files);
  turn("Earlier", "sed -i 's/line 1/uncommitted/' old");
  turn(
    `Tidy up with TOKEN=ghp_${"a1B2c3D4e5".repeat(3)}a1B2c3`,
    `mkdir d; mv old d/new; rm gone; chmod +x run.sh; ln -s run.sh link; printf '\\0\\1' > '文 *.bin'
    echo A=1 > .env; echo x > a.local`,
  );
  assert.match(ok("commit", "2"), /Left out.*\n {2}\.env\n {2}a\.local\n/);
  assert.deepEqual(
    git("ls-tree", "-r", "-z", "HEAD")
      .replace(/ blob \w+\t/g, " ")
      .split("\0")
      .slice(0, -1),
    ["100644 .gitignore", "100644 d/new", "120000 link", "100755 run.sh", "100644 文 *.bin"],
  );
  assert.equal(git("show", "HEAD:d/new"), numbers(9));
  assert.equal(git("status", "--porcelain"), " M d/new\n?? .env\n");
  assert.doesNotMatch(git("log", "-1"), /ghp_/);
});

test("the user's hooks run, and one that fails leaves everything as it was", (t) => {
  const { turn, cli, ok, git, write, at, statuses } = repository(t);
  turn("First", { "a.txt": "a\n" });
  const hook = (name, script) => {
    write({ [`.git/hooks/${name}`]: `#!/bin/sh\n${script}\n` });
    chmodSync(at(`.git/hooks/${name}`), 0o755);
  };
  hook("pre-commit", 'echo "no: $(git diff --cached --name-only)"; exit 1');
  const { status, stderr } = cli(["commit", "1"]);
  assert.deepEqual([status, stderr, git("status", "--porcelain")], [1, "no: a.txt\n", "?? a.txt\n"]);
  assert.deepEqual(statuses(), ["pending"]);
  hook("pre-commit", "true");
  hook("commit-msg", 'echo "Hooked: yes" >> "$1"');
  assert.match(ok("commit", "1", "--dry-run"), /would commit turn 1/);
  ok("commit", "1");
  assert.match(git("log", "--format=%B"), /^First\n.*Hooked: yes/s);
  assert.equal(git("status", "--porcelain"), "");
});

for (const autocrlf of ["true", "input", "false"]) {
  test(`line ends are git's to decide, with core.autocrlf ${autocrlf}`, (t) => {
    const { turn, ok, git, write } = repository(t);
    const crlf = (text) => text.replaceAll("\n", "\r\n");
    git("config", "core.autocrlf", autocrlf);
    write({ "a.txt": crlf(numbers(9)) });
    git("add", ".");
    git("commit", "-qm", "Start");
    turn("one", "sed -i 's/line 1/one/' a.txt");
    turn("two", "sed -i 's/line 2/two/' a.txt");
    ok("commit", "2");
    const wanted = numbers(9).replace("line 2", "two");
    assert.equal(git("show", "HEAD:a.txt"), autocrlf === "false" ? crlf(wanted) : wanted);
  });
}

test("it refuses outside a repository and in a merge", (t) => {
  const plain = reviewed(t);
  plain.turn("one", { a: "1" });
  assert.match(plain.cli(["commit", "1"]).stderr, /not a git repository/);
  const { turn, cli, git, write } = repository(t, { a: "0" });
  turn("one", { a: "1" });
  write({ ".git/MERGE_HEAD": git("rev-parse", "HEAD") });
  assert.match(cli(["commit", "1"]).stderr, /A merge is under way/);
});

test("a draft lists the turn whose lines are staged, and the other once that is committed", async (t) => {
  const project = repository(t, { "a.txt": numbers(20) });
  project.turn("Top", "sed -i 's/^line 2$/two/' a.txt");
  project.git("add", ".");
  project.turn("Bottom", "sed -i 's/line 19/nineteen/' a.txt");
  project.ok("keep", "1..2");
  const { workspace } = project.host();
  assert.equal(workspace.draftCommitMessage(), "Top\n\nFiles: a.txt");
  project.git("commit", "-qm", "Top");
  assert.equal(workspace.draftCommitMessage(), "Bottom\n\nFiles: a.txt");
});

test("a hook that stages more than the turn's lines is told of", (t) => {
  const { turn, cli, write, at } = repository(t, { a: "a\n" });
  write({ ".git/hooks/pre-commit": "#!/bin/sh\ngit add a\n" });
  chmodSync(at(".git/hooks/pre-commit"), 0o755);
  turn("One", "echo b >> a");
  turn("Two", "echo c >> a");
  assert.match(cli(["commit", "1"]).stderr, /A hook staged other lines.*: a$/m);
  assert.doesNotMatch(cli(["commit", "2"]).stderr, /hook/);
});

test("list items that are committed out of order end in the order on disk", (t) => {
  const { turn, ok, git } = repository(t, { "a.js": "f(a);\n" });
  turn("One", { "a.js": "f(a, b);\n" });
  turn("Two", { "a.js": "f(a, b, c);\n" });
  ok("commit", "2");
  ok("commit", "1");
  assert.equal(git("status", "--porcelain"), "");
});

for (const script of ["cat .env >> a", "mv .env a"]) {
  test(`a private file's lines stay out of a commit, even in a tracked file: ${script}`, (t) => {
    const { turn, ok, git, write } = repository(t, { ".gitignore": ".env\n", a: "a\n" });
    write({ ".env": "HOST=db.example\nWORD=opensesame\n" });
    turn("leak", `${script}; echo b > b`);
    assert.match(ok("commit", "1"), /Left out, as private.*\n {2}a\n|Left out, as private.*\n.*\n {2}a\n/);
    assert.equal(git("show", "HEAD:a"), "a\n");
    ok("undo", "1", "--file", "a", "--force");
    turn("edit", "echo more >> a");
    ok("commit", "2");
    assert.equal(git("show", "HEAD:a"), "a\nmore\n");
  });
}
