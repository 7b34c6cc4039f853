import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { compare } from "turnback";
import { filterFiles, inTreeOrder, syntaxOf, tokensOf, treeOf, viewRows } from "turnback/view";
import { seeded } from "../support/random.mjs";

test("turnback/view runs with nothing but React, and has no class syntax", () => {
  const code = readFileSync(createRequire(import.meta.url).resolve("turnback/view"), "utf8");
  assert.doesNotMatch(code, /\bclass(\s+[\w$]+)?(\s+extends\s+[\w$.]+)?\s*\{/);
  const module = {};
  runInNewContext(code, { module, require: (name) => (name === "react" ? {} : assert.fail(name)) });
  assert.equal(module.exports.syntaxOf("a.rs", ["fn main() {}"])[0][0][1], "keyword");
});

test("tokens add up to the line, and mark exactly its changed words", () => {
  const random = seeded(4);
  const pieces = [
    "const ",
    '"',
    "'",
    "`",
    "/*",
    "*/",
    "//",
    "<a ",
    ">",
    "${",
    "}",
    "\\",
    "中",
    "😀",
    " ",
    "x",
    "1",
    "#",
  ];
  for (let round = 0; round < 2000; round++) {
    const text = Array.from({ length: random.below(20) }, () => random.pick(pieces)).join("");
    const words = [];
    for (let start = random.below(4); start + 3 <= text.length; start += 3 + random.below(5)) {
      words.push({ start, count: 1 + random.below(3) });
    }
    const path = random.pick(["a.tsx", "a.py", "a.html", "a.md", "a.sh", "a.css", "a.yaml", "a"]);
    const tokens = tokensOf({ text, words }, syntaxOf(path, [text])[0]);
    assert.equal(tokens.map((token) => token.text).join(""), text);
    const marks = tokens.flatMap((token) => Array(token.text.length).fill(token.changed));
    assert.deepEqual(
      marks,
      marks.map((_, at) => words.some(({ start, count }) => at >= start && at < start + count)),
    );
  }
});

test("a hunk that opens inside a docstring is coloured in context", () => {
  const before = `def f():\n    """\n${"    if prose\n".repeat(9)}    """\n    return 1\n`;
  const after = before.replace("return 1", "return 2");
  const heads = { before: before.split("\n"), after: after.split("\n") };
  const rows = viewRows("a.py", compare(before, after).rows(), heads);
  const kindOf = (word) =>
    rows.flatMap((row) => row.after?.tokens ?? []).find(({ text }) => text.includes(word)).kind;
  assert.equal(kindOf("prose"), "string");
  assert.equal(kindOf("return"), "keyword");
});

test("the tree puts folders first, joins lone folders, and agrees with the order of the diffs", () => {
  const paths = ["z.txt", "src/b.ts", "/etc/hosts", "src/deep/er/a.ts", "A.txt", "src-old/c.ts"];
  const files = inTreeOrder(paths.map((path) => ({ id: path, path })));
  const drawn = (closed) => treeOf(files, new Set(closed)).map(({ depth, name }) => " ".repeat(depth) + name);
  assert.deepEqual(drawn([]), [
    "/etc",
    " hosts",
    "src",
    " deep/er",
    "  a.ts",
    " b.ts",
    "src-old",
    " c.ts",
    "A.txt",
    "z.txt",
  ]);
  assert.deepEqual(drawn(["src/", "/etc/"]), ["/etc", "src", "src-old", " c.ts", "A.txt", "z.txt"]);
  assert.deepEqual(
    treeOf(files, new Set()).flatMap(({ file }) => file ?? []),
    files,
  );
  assert.deepEqual(
    filterFiles(files, "SRC a.").map(({ path }) => path),
    ["src/deep/er/a.ts"],
  );
});
