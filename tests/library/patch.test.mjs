import assert from "node:assert/strict";
import {
  chmodSync,
  lstatSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { parseApplyPatch, parsePatch, printPatch } from "turnback";
import { plainGit } from "../support/git.mjs";
import { seeded } from "../support/random.mjs";
import { applied, edited, linesOf } from "../support/texts.mjs";

const [FILE, EXECUTABLE, LINK] = [0o100644, 0o100755, 0o120000];
const unix = { skip: process.platform === "win32" && "needs modes, links and names with quotes" };
const NAMES = ["plain", "two words", 'a"quote\\', "tab\there", "new\nline", "中文😀", "-dash", "a b b"];
const KINDS = [
  null,
  { mode: FILE, content: Buffer.from("") },
  { mode: FILE, content: Buffer.from("a\nb\n") },
  { mode: FILE, content: Buffer.from("a\r\n-- b") },
  { mode: FILE, content: Buffer.from("d6d0cec40a", "hex") },
  { mode: FILE, content: Buffer.from("\ufeffa\r\nb\r\n", "utf16le") },
  { mode: FILE, content: Buffer.from(Array.from({ length: 700 }, (_, index) => (index * index) % 251)) },
  { mode: EXECUTABLE, content: Buffer.from("a\nb\n") },
  { mode: LINK, content: Buffer.from("target") },
  { mode: LINK, content: Buffer.from("elsewhere") },
];

function repository(t) {
  const folder = mkdtempSync(join(tmpdir(), "turnback-patch-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const git = (args, input) => {
    const { status, stdout, stderr } = plainGit(folder, args, input);
    assert.equal(status, 0, String(stderr));
    return stdout;
  };
  git(["init", "-q"]);
  const names = () => readdirSync(folder).filter((name) => name !== ".git");
  const read = (path) => {
    const file = join(folder, path);
    const stat = lstatSync(file);
    if (stat.isSymbolicLink()) return { path, mode: LINK, content: readlinkSync(file, "buffer") };
    return { path, mode: stat.mode & 0o100 ? EXECUTABLE : FILE, content: readFileSync(file) };
  };
  const fill = (sides) => {
    for (const name of names()) rmSync(join(folder, name));
    for (const { path, mode, content } of sides.filter(Boolean)) {
      if (mode === LINK) symlinkSync(content, join(folder, path));
      else {
        writeFileSync(join(folder, path), content);
        chmodSync(join(folder, path), mode & 0o777);
      }
    }
  };
  return { git, fill, files: () => byPath(names().map(read)) };
}

const byPath = (sides) => Object.fromEntries(sides.filter(Boolean).map((side) => [side.path, side]));

function assertGitApplies(t, pairs) {
  const { git, fill, files } = repository(t);
  const [before, after] = [0, 1].map((side) => pairs.map((pair) => pair[side]));
  const patch = Buffer.concat(pairs.map((pair) => Buffer.from(printPatch(...pair))));
  fill(before);
  git(["apply", "--whitespace=nowarn"], patch);
  assert.deepEqual(files(), byPath(after));
  git(["apply", "--whitespace=nowarn", "-R"], patch);
  // In reverse, git brings a deleted file back with the default mode, from its own patches too.
  const deleted = pairs.filter(
    ([old, next]) => old && (!next || (old.mode === LINK) !== (next.mode === LINK)),
  );
  const reversed = files();
  for (const [{ path, mode }] of deleted) reversed[path].mode = mode;
  assert.deepEqual(reversed, byPath(before));
}

function kindToKind(suffix) {
  return KINDS.flatMap((before, row) =>
    KINDS.map((after, column) => {
      const path = `${NAMES[(row + column) % NAMES.length]}${row}${column}`;
      return [before && { ...before, path }, after && { ...after, path: path + suffix }];
    }),
  );
}

function editedFiles(seed, count) {
  const random = seeded(seed);
  const line = () =>
    random.pick(["\n", "}\n", "-- x\n", "++ y\r\n", "\\ z\n", `f${random.below(99)}() {\n`, "@@ -1 +1 @@\n"]);
  return Array.from({ length: count }, (_, index) => {
    const lines = Array.from({ length: random.below(60) }, line);
    return [lines, edited(lines, 1 + random.below(5), random, line)].map((side) => ({
      path: `file${index}`,
      mode: FILE,
      content: Buffer.from(side.join("") + random.pick(["", "", "end"])),
    }));
  });
}

test("git applies and reverses a change from every kind of file to every other", unix, (t) => {
  assertGitApplies(t, kindToKind(""));
});

test("git applies and reverses the same with a rename", unix, (t) => {
  assertGitApplies(t, kindToKind(" é"));
});

test("git applies and reverses random edits", (t) => {
  assertGitApplies(t, editedFiles(1, 300));
});

test("a text patch is byte for byte what git prints", unix, (t) => {
  const { git, fill } = repository(t);
  const source = Array.from({ length: 40 }, (_, index) => (index % 9 ? `  ${index};\n` : `fn${index}() {\n`));
  const longer = [source, source.with(5, "x\n").with(12, "y\n").with(20, "z\n").with(38, "")];
  const pairs = [
    ...kindToKind("").filter((pair) => !pair.some((side) => side?.content.includes(0))),
    longer.map((lines) => ({ path: "source", mode: FILE, content: Buffer.from(lines.join("")) })),
  ];
  const trees = [0, 1].map((side) => {
    fill(pairs.map((pair) => pair[side]));
    git(["add", "-A"]);
    return String(git(["write-tree"])).trim();
  });
  const split = (patch) =>
    Buffer.from(patch)
      .toString("latin1")
      .split(/^(?=diff --git)/m)
      .sort();
  const ours = Buffer.concat(pairs.map((pair) => Buffer.from(printPatch(...pair))));
  assert.deepEqual(split(ours), split(git(["diff", "--no-renames", ...trees])));
});

test("a printed patch parses back to its paths and its text", () => {
  for (const path of [...NAMES, "raw\u{10feff}"]) {
    const [before, after] = [
      { path, content: "a\n" },
      { path: `${path} 2`, content: "b\n", mode: EXECUTABLE },
    ];
    const summary = (...sides) =>
      parsePatch(printPatch(...sides)).map((file) => [file.action, file.path, file.moveTo, file.afterMode]);
    assert.deepEqual(summary(before, after), [["update", path, after.path, EXECUTABLE]]);
    assert.deepEqual(summary(null, { path, content: "" }), [["add", path, undefined, FILE]]);
    assert.deepEqual(summary(before, null), [["delete", path, undefined, undefined]]);
  }
  assert.match(printPatch(null, { path: "raw\u{10feff}", content: "" }), /^diff --git "a\/raw\\377"/);
  assert.equal(parsePatch(printPatch(null, { path: "bin", content: "\0" }))[0].binary, true);

  for (const pair of editedFiles(2, 300)) {
    const [before, after] = pair.map((side) => ({ ...side, content: String(side.content) }));
    const hunks = parsePatch(printPatch(before, after))[0]?.hunks ?? [];
    const [old, next] = [linesOf(before.content), linesOf(after.content)];
    const text = (lines, { start, count }) => lines.slice(start, start + count).join("");
    assert.equal(
      applied(
        old,
        next,
        hunks.map((hunk) => ({ before: hunk.beforeLines, after: hunk.afterLines })),
      ),
      after.content,
    );
    for (const hunk of hunks)
      assert.deepEqual([hunk.before, hunk.after], [text(old, hunk.beforeLines), text(next, hunk.afterLines)]);
  }
});

test("a plain diff is read with its dates, and the mail around it is skipped", () => {
  const patch =
    "Subject: fix\n---\n--- x.c\t2024-01-01\n+++ x.c\t2024-01-02\n@@ -1,2 +1,2 @@ main\n\n-a\n+b\n-- \n2.47\n";
  const [
    {
      path,
      moveTo,
      hunks: [hunk],
    },
  ] = parsePatch(patch);
  assert.deepEqual(
    [path, moveTo, hunk.heading, hunk.before, hunk.after],
    ["x.c", undefined, "main", "\na\n", "\nb\n"],
  );
});

test("Codex's format is read, inside a shell command and with CRLF too", () => {
  const patch = `apply_patch <<'EOF'
*** Begin Patch
*** Add File: new file.txt
+hello
*** Delete File: old.txt
*** Update File: a.py
*** Move to: b.py
 first
-x
+y
@@ class A
@@ def f():
+z
*** End of File
*** End Patch
EOF`;
  for (const text of [patch, patch.replaceAll("\n", "\r\n")]) {
    const files = parseApplyPatch(text);
    assert.deepEqual(
      files.map((file) => [
        file.action,
        file.path,
        file.moveTo,
        file.hunks.map((hunk) => [hunk.heading, hunk.before, hunk.after]),
      ]),
      [
        ["add", "new file.txt", undefined, [["", "", "hello\n"]]],
        ["delete", "old.txt", undefined, []],
        [
          "update",
          "a.py",
          "b.py",
          [
            ["", "first\nx\n", "first\ny\n"],
            ["def f():", "", "z\n"],
          ],
        ],
      ],
    );
  }
});

test("a broken patch is refused with its line and cause", () => {
  assert.throws(() => parsePatch("--- a\n+++ a\n@@ -1,2 +1,2 @@\n a\n"), /line 4: the hunk has fewer lines/);
  assert.throws(() => parsePatch("--- a\n+++ a\n@@ -1 +1 @@\n-a\n-b\n"), /line 5: the hunk has more lines/);
  assert.throws(() => parsePatch("hello"), /no `diff --git` line/);
  assert.throws(() => parsePatch("\ud800"), /lone surrogate/);
  assert.throws(() => parseApplyPatch("*** Begin Patch\n*** Add File: a\n+x\n"), /no `\*\*\* End Patch`/);
  assert.throws(
    () => parseApplyPatch("*** Begin Patch\n*** Update File: a\nx\n"),
    /line 3: expected a file's header/,
  );
  assert.throws(() => printPatch(null, { path: "a", content: "", mode: 0o644 }), /`after.mode` must be/);
  assert.deepEqual(parsePatch(""), []);
});
