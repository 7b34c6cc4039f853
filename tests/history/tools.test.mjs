import assert from "node:assert/strict";
import { chmodSync, readFileSync, statSync } from "node:fs";
import { test } from "node:test";
import { versionNote } from "turnback/host";
import { seeded } from "../support/random.mjs";
import { recordedProject, sha256 } from "./project.mjs";

const [FIRST, GOOD, HALF, BROKEN] = [
  "let a;\n",
  "let a;\nlet b;\n",
  "let a;\nlet c;\n",
  "let a;\nlet c = ;\n",
];
const short = (content) => sha256(content).slice(0, 12);

async function brokenProject(t) {
  const project = recordedProject(t, { "src/a.js": FIRST, "still.py": "a = 1\n" });
  await project.turn("good", { "src/a.js": GOOD });
  await project.turn("bad", { "src/a.js": HALF, "b.txt": "b\n" }, { "src/a.js": BROKEN });
  return project;
}

const withoutTimes = (text) => text.replace(/ \| \d{4}-\d\d-\d\d \d\d:\d\d/g, "").split("\n");

test("a timeline says who made each version, and which is the best clean one", async (t) => {
  const { tool, write } = await brokenProject(t);
  write({ "src/a.js": `${BROKEN}// mine\n` });
  assert.deepEqual(withoutTimes(await tool("timeline_versions", { path: "src/a.js", check_syntax: true })), [
    "src/a.js, newest version first:",
    `#5 ${short(`${BROKEN}// mine\n`)} | +1 -0 | outside | syntax error at 2:9: Unexpected token | on disk`,
    `#4 ${short(BROKEN)} | +1 -1 | turn 2, call 3 shell, test session one | final | syntax error at 2:9: Unexpected token`,
    `#3 ${short(HALF)} | +1 -1 | turn 2, call 2 shell, test session one | mid-edit | clean`,
    `#2 ${short(GOOD)} | +1 -0 | turn 1, call 1 shell, test session one | final | clean`,
    `#1 ${short(FIRST)} | as found before #2 | clean`,
    `Best clean version: #2 (${short(GOOD)}). #3 (${short(HALF)}) is newer and parses, but is mid-edit.`,
  ]);
  const ofTurn = await tool("timeline_versions", { turn: 2 });
  assert.deepEqual(ofTurn.match(/^\S+ #\d/gm), ["b.txt #1", "src/a.js #4", "src/a.js #3"]);
  assert.match(await tool("timeline_versions", { path: "b.txt" }), /Best clean version: not checked/);
  assert.match(
    await tool("timeline_versions", { path: "still.py" }),
    /has not changed.*\n#1 \w+ \| on disk \| clean/,
  );
});

test("pages of a timeline hold every version once, and know what is mid-edit across a page's end", async (t) => {
  const { tool, turn } = recordedProject(t);
  await turn("many", ...Array.from({ length: 45 }, (_, index) => ({ "a.json": `[${index}]` })));
  const pages = await Promise.all(
    [1, 2, 3].map((page) => tool("timeline_versions", { path: "a.json", page })),
  );
  assert.deepEqual(
    pages.map((page) => page.match(/More: page \d/)?.[0]),
    ["More: page 2", "More: page 3", undefined],
  );
  const all = pages.join("\n");
  assert.deepEqual(
    all.match(/^#\d+/gm),
    Array.from({ length: 45 }, (_, index) => `#${45 - index}`),
  );
  assert.equal(all.match(/\| final/g).length, 1);
});

test("a version is named by its hash, a prefix or its number", async (t) => {
  const { tool, at, root } = await brokenProject(t);
  const wanted = `src/a.js #2 (${short(GOOD)}), lines 1-2 of 2:\n1\tlet a;\n2\tlet b;`;
  for (const name of [2, "2", "#2", sha256(GOOD), short(GOOD).toUpperCase(), `[sha256: ${sha256(GOOD)}]`]) {
    assert.equal(await tool("read_version", { path: "src/a.js", sha256: name }), wanted);
  }
  for (const [path, cwd] of [
    [at("src/a.js")],
    ["a.js", at("src")],
    ["src/a.js", at("src")],
    ["./src/../src/a.js", root],
  ]) {
    assert.equal(await tool("read_version", { path, sha256: 2 }, { cwd }), wanted);
  }
  assert.match(await tool("read_version", { path: "still.py", sha256: short("a = 1\n") }), /\n1\ta = 1$/);
});

test("a prefix of two versions is refused", async (t) => {
  const { tool, turn } = recordedProject(t);
  const twins = Array.from({ length: 200 }, (_, index) => `${index}`).filter(
    (text) => sha256(text)[0] === "a",
  );
  await turn("twins", { a: twins[0] }, { a: twins[1] });
  await assert.rejects(
    tool("revert_file", { path: "a", sha256: "a" }),
    /more than one version of a: #2 .*, #1 /,
  );
});

test("bad requests name their fault", async (t) => {
  const { tool } = await brokenProject(t);
  const path = "src/a.js";
  const requests = [
    ["timeline_versions", {}, /Give a path, a turn/],
    ["timeline_versions", { turn: 9 }, /no turn 9/],
    ["timeline_versions", { path: "src" }, /is a folder/],
    ["timeline_versions", { path: "nope" }, /no history, and is not on disk/],
    ["timeline_versions", { path, page: 0 }, /counted from 1/],
    ["timeline_versions", { file: path }, /unknown field `file`/],
    ["read_version", null, /Invalid arguments/],
    ["read_version", { path }, /missing field `sha256`/],
    ["read_version", { path: "a\0b", sha256: 1 }, /NUL/],
    ["read_version", { path, sha256: 9 }, /no version 9 .* newest is #4/],
    ["read_version", { path, sha256: 0 }, /no version 0/],
    ["read_version", { path, sha256: "" }, /missing field `sha256`/],
    ["read_version", { path, sha256: "latest" }, /A version is/],
    ["read_version", { path, sha256: "%" }, /A version is/],
    ["read_version", { path, sha256: -1 }, /a version is/],
    ["read_version", { path, sha256: sha256("b\n") }, /has no version/],
    ["read_version", { path, sha256: 1, lines: "5-2" }, /Lines are counted/],
    ["read_version", { path, sha256: 1, lines: "5-" }, /ends at line 1/],
    ["diff_versions", { path, from: 1, page: 2 }, /ends at page 1/],
    ["search_versions", { query: "(", regex: true }, /unclosed group/],
    ["search_versions", { query: "a", path: "sr" }, /no changes to sr,/],
    ["search_versions", { query: " " }, /query is empty/],
    ["search_versions", { query: "a", sha256: 1 }, /Give the path/],
    ["search_versions", { query: "a", cursor: "x" }, /not a cursor/],
  ];
  for (const [name, args, message] of requests) await assert.rejects(tool(name, args), message);
});

test("a diff is against the disk unless told, with each side's syntax", async (t) => {
  const { tool, shell } = await brokenProject(t);
  assert.deepEqual((await tool("diff_versions", { path: "src/a.js", from: 2 })).split("\n"), [
    `--- src/a.js #2 (${short(GOOD)}): clean`,
    `+++ src/a.js on disk (${short(BROKEN)}): syntax error at 2:9: Unexpected token`,
    "@@ -1,2 +1,2 @@",
    " let a;",
    "-let b;",
    "+let c = ;",
  ]);
  assert.match(await tool("diff_versions", { path: "src/a.js", from: 2, to: 2 }), /are the same/);
  shell("rm -r src");
  assert.match(
    await tool("diff_versions", { path: "src/a.js", from: 1 }),
    /no such file\n@@ -1 \+0,0 @@\n-let a;$/,
  );
});

test("long reads and diffs come in pages that add up", async (t) => {
  const lines = Array.from({ length: 3000 }, (_, index) => `line ${index} of many`);
  const { tool, turn } = recordedProject(t, { "a.txt": "" });
  await turn("long", { "a.txt": `${lines.join("\n")}\n`, "min.js": "a;".repeat(1e6) });
  const [read, added] = [[], []];
  for (let range = "1-"; range; ) {
    const page = await tool("read_version", { path: "a.txt", sha256: 2, lines: range });
    assert.ok(page.length < 20_000);
    read.push(...page.match(/(?<=^\d+\t).*/gm));
    range = page.match(/More: lines "(.*)"/)?.[1];
  }
  for (let page = 1; page; ) {
    const text = await tool("diff_versions", { path: "a.txt", from: 1, page });
    added.push(...text.match(/(?<=^\+)line.*/gm));
    page = Number(text.match(/More: page (\d+)/)?.[1]);
  }
  assert.deepEqual([read, added], [lines, lines]);
  assert.match(await tool("read_version", { path: "min.js", sha256: 1 }), /… \[1998000 more bytes\]$/);
});

test("search finds deleted code, each line once, and pages", async (t) => {
  const many = Array.from({ length: 70 }, (_, index) => `item ${index}\n`).join("");
  const { tool, turn } = recordedProject(t, { "src/gone.js": "function retryLogin() {}\n", "src-old/a": "" });
  await turn(
    "one",
    "rm src/gone.js",
    { "src/a": many, "src-old/a": "item old\n" },
    { "src/a": "item 0\nitem new\n" },
  );
  assert.match(
    await tool("search_versions", { query: "retrylogin" }),
    /^src\/gone.js #1 \(\w+\) line 1, since removed: function/,
  );
  const found = [];
  for (let cursor, pages = 0; cursor || !pages; pages++) {
    const page = await tool("search_versions", { query: "^item \\w+$", regex: true, path: "src", cursor });
    found.push(...page.match(/item \w+/g));
    cursor = page.match(/cursor "(.*)"/)?.[1];
  }
  assert.deepEqual(found, ["item 0", "item new", ...many.match(/item \d+/g).slice(1)]);
  assert.match(await tool("search_versions", { query: "new", path: "src/a", sha256: 1 }), /^No match/);
  assert.match(
    await tool("search_versions", { query: "new", path: "src/a", sha256: 2 }),
    /line 2: item new$/,
  );
});

test("search over all versions finds what searching each version finds", async (t) => {
  const random = seeded(3);
  const lines = Array.from({ length: 200 }, (_, index) => `filler line ${index}`);
  const { tool, turn } = recordedProject(t, { "a.txt": lines.join("\n") });
  const steps = Array.from({ length: 40 }, (_, step) => {
    const line = random.pick([`mark ${random.below(12)}`, `é mark ${step % 3}`, "mark", "other"]);
    lines.splice(random.pick([0, 1, 100, lines.length - 1]), random.below(3), line);
    const text = `${lines.join(random.pick(["\n", "\n", "\n", "\r\n"]))}\nstep ${step}${random.pick(["", "\n"])}`;
    return {
      "a.txt": step % 9 === 4 ? `\0${text}` : step % 9 === 7 ? Buffer.from(`\ufeff${text}`, "utf16le") : text,
    };
  });
  await turn("edit", ...steps);
  for (const query of ["mark", "^mark \\d$", "step 1", "mark\\s+filler", "\\Amark", "2\\d\\z"]) {
    const search = (sha256) => tool("search_versions", { query, regex: true, path: "a.txt", sha256 });
    const [expected, seen] = [[], new Set()];
    for (let number = steps.length + 1; number > 0; number--) {
      const answer = await search(number).catch((error) => assert.match(error.message, /is binary/) ?? "");
      const found = [...answer.matchAll(/^a.txt #.* line \d+: (.*)$/gm)];
      expected.push(...found.filter(([, text]) => !seen.has(text)).map(([row]) => row));
      for (const [, text] of found) seen.add(text);
    }
    assert.ok(expected.length > 0, query);
    assert.deepEqual((await search()).replaceAll(", since removed", "").split("\n"), expected, query);
  }
});

test("files are read as people save them", async (t) => {
  const text = 'let a = "你好，世界。这是一个测试文件";\r\nlet b = ;';
  const gbk = Buffer.from("c4e3bac3a3accac0bde7a1a3d5e2cac7d2bbb8f6b2e2cad4cec4bcfe", "hex");
  const saved = {
    "bom.js": `\ufeff${text}`,
    "utf 16.js": Buffer.from(`\ufeff${text}`, "utf16le"),
    "gbk.js": Buffer.concat([Buffer.from('let a = "'), gbk, Buffer.from('";\r\nlet b = ;')]),
  };
  const { tool, turn, at } = recordedProject(t, { ...saved, "a.png": Buffer.from([0, 1, 2]) });
  await turn("empty all", 'for f in *; do echo > "$f"; done');
  assert.equal((await tool("search_versions", { query: "世界" })).split("\n").length, 3);
  for (const [path, bytes] of Object.entries(saved)) {
    assert.match(await tool("read_version", { path, sha256: 1 }), /\n1\tlet a = "你好.*;\n2\tlet b = ;$/);
    assert.match(await tool("diff_versions", { path, from: 1 }), /\n-let a = "你好/);
    assert.match(await tool("check_version", { path, sha256: 1 }), /\n2:9: Unexpected token$/);
    await tool("revert_file", { path, sha256: 1 });
    assert.deepEqual(readFileSync(at(path)), Buffer.from(bytes));
  }
  await assert.rejects(tool("read_version", { path: "a.png", sha256: 1 }), /is binary, 3 bytes/);
  assert.match(await tool("revert_file", { path: "a.png", sha256: 1 }), /^Reverted/);
});

test("deep nesting is not checked, and later checks still work", async (t) => {
  const deep = `${"[".repeat(200_000)}${"]".repeat(200_000)}`;
  const files = { "a.js": deep, "a.ts": deep, "a.py": deep, "a.json": deep, "a.yaml": deep };
  Object.assign(files, { "a.rs": `const A: u8 = ${deep};`, "a.toml": `a = ${deep}` });
  const { tool, write } = recordedProject(t, files);
  for (const path of Object.keys(files)) {
    assert.match(await tool("check_version", { path }), /not checked \(nested too deeply\)/);
    write({ "next.ts": `let a: "${path}" = ;` });
    assert.match(await tool("check_version", { path: "next.ts" }), /syntax errors\n1:\d+: Unexpected token/);
  }
});

test("the same bytes are judged by each file's language", async (t) => {
  const content = "// why\n{}";
  const { tool } = recordedProject(t, { "a.json": content, "tsconfig.json": content, "a.go": content });
  assert.match(await tool("check_version", { path: "a.json" }), /syntax errors/);
  assert.match(await tool("check_version", { path: "tsconfig.json" }), /clean$/);
  assert.match(await tool("check_version", { path: "a.go" }), /not checked/);
});

test("a revert keeps the mode, saves a hand edit first, and can be undone", async (t) => {
  const { tool, at, write, read, cli, log } = await brokenProject(t);
  write({ "src/a.js": "// unrecorded\n(" });
  chmodSync(at("src/a.js"), 0o755);
  assert.deepEqual(
    (await tool("revert_file", { path: "src/a.js", sha256: short(GOOD) })).split("\n").slice(0, 3),
    [
      `Reverted src/a.js to #2 (${short(GOOD)}). [sha256: ${sha256(GOOD)}]`,
      "Syntax: clean",
      "The history keeps 3 later versions.",
    ],
  );
  assert.deepEqual([read("src/a.js"), statSync(at("src/a.js")).mode & 0o777], [GOOD, 0o755]);
  assert.match(await tool("revert_file", { path: "src/a.js", sha256: 2 }), /^No need/);
  assert.deepEqual(
    log().map(({ prompt }) => prompt),
    ["good", "bad", `Revert src/a.js to #2 (${short(GOOD)})`],
  );
  assert.equal(cli(["undo"]).status, 0);
  assert.equal(read("src/a.js"), "// unrecorded\n(");
});

test("a revert belongs to the turn that asked, and brings back a deleted folder", async (t) => {
  const { tool, turn, host, read, log } = await brokenProject(t);
  await turn("remove", "rm -r src");
  await assert.rejects(tool("revert_file", { path: "src/a.js", sha256: 5 }), /#5 has no contents/);
  await host.beginTurn("one", "bring it back");
  await tool("revert_file", { path: "src/a.js", sha256: 2 }, { session: "one" });
  await host.endTurn("one");
  assert.equal(read("src/a.js"), GOOD);
  assert.deepEqual(
    log()
      .slice(3)
      .map(({ prompt, files }) => [prompt, files[0].kind]),
    [["bring it back", "created"]],
  );
});

test("a revert by an unknown caller goes to a turn only if that has a call to account for it", async (t) => {
  const { tool, host, log } = await brokenProject(t);
  const call = { key: "k", tool: "mcp__turnback__revert_file", reach: "nowhere" };
  const record = (kind) => host.workspace.record({ agent: "test", session: "one", action: { kind, call } });
  await host.beginTurn("one", "asking");
  await record("callStart");
  await tool("revert_file", { path: "src/a.js", sha256: 2 });
  await record("callEnd");
  await tool("revert_file", { path: "src/a.js", sha256: 1 });
  assert.deepEqual(
    log()
      .slice(2)
      .map(({ agent, files }) => [agent, files[0].edits.length]),
    [
      ["test", 1],
      ["turnback", 1],
    ],
  );
});

test("an empty argument is left out, and one of the wrong type is named", async (t) => {
  const { tool } = await brokenProject(t);
  assert.equal(
    await tool("search_versions", { query: "let", path: "", sha256: "", cursor: "" }),
    await tool("search_versions", { query: "let" }),
  );
  await assert.rejects(tool("timeline_versions", { turn: "one" }), /turn: invalid type/);
});

test("a renamed file's timeline leads to its old name, where it is not on disk", async (t) => {
  const { tool, turn } = recordedProject(t, { "a.py": "x = (\n" });
  await turn("move", "mv a.py b.py");
  assert.match(
    await tool("timeline_versions", { path: "b.py" }),
    /final \| renamed from a.py \| on disk\nBest clean version: none\.$/,
  );
  assert.match(await tool("timeline_versions", { path: "a.py" }), /^#2 deleted .* final$/m);
});

test("a version keeps its number when older turns are dropped", async (t) => {
  const { tool, turn, cli } = recordedProject(t, { "a.txt": "first\n" });
  await turn("big", "echo second > a.txt; head -c 3000000 /dev/urandom > big");
  await turn("clean up", "rm big");
  await turn("last", { "a.txt": "third\n" });
  cli(["config", "historyMiB", "1"]);
  cli(["gc"]);
  await assert.rejects(tool("read_version", { path: "a.txt", sha256: 1 }), /no version 1/);
  assert.match(await tool("read_version", { path: "a.txt", sha256: 2 }), /second$/);
  assert.match(await tool("read_version", { path: "a.txt", sha256: 3 }), /third$/);
});

test("a file tool's result gains the hash of what it wrote", async (t) => {
  const { host, write } = recordedProject(t);
  await host.beginTurn("one", "write");
  const end = await host.beginCall("one", { kind: "write", path: "a.txt" });
  write({ "a.txt": "one\n" });
  assert.equal(versionNote(host.workspace, await end()), `[sha256: ${sha256("one\n")}]`);
});

test("each tool is a command, and prints no control characters", async (t) => {
  const { cli, turn, read, at } = await brokenProject(t);
  await turn("escape", { "e\x1b[2J.txt": "\x1b]0;title\x07\n" });
  const output = (...args) => cli(args, { cwd: at("src") }).stdout;
  assert.match(output("timeline", "a.js", "--check-syntax", "--turn", "1"), /#2 .* clean/);
  assert.match(output("compare", "a.js", "1", "2"), /\+let b;/);
  assert.match(output("read", "a.js", "2", "--lines", "2"), /:\n2\tlet b;\n$/);
  assert.match(output("check", "a.js"), /2:9/);
  assert.match(
    output("search", "--regex", "0;t.tle"),
    /^"e\\u\{1b\}\[2J.txt" #1 .*: \\u001b\]0;title\\u0007\n$/,
  );
  assert.match(output("revert", "a.js", "2"), /^Reverted/);
  assert.equal(read("src/a.js"), GOOD);
  assert.equal(cli(["read", "a.js", "1"]).status, 2);
});
