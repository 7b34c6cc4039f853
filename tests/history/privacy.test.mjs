import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { versionNote, why } from "turnback/host";
import { recordedProject, sha256 } from "./project.mjs";

const WORD = "hunter2";
/** It does not parse, and the parser's message would quote it. */
const SECRET = `let ${WORD};\nlet ${WORD};\n// one\n// two\n// three\n`;
const HASH = sha256(SECRET);

/** Asks every tool about every path, by every name for a version, and fails if an answer gives the secret away. */
async function assertHidden(project, paths) {
  const { tool, host, log } = project;
  const requests = [
    ["search_versions", { query: "let" }],
    ["search_versions", { query: ".", regex: true, path: "." }],
    ...log().map(({ turn }) => ["timeline_versions", { turn, check_syntax: true }]),
  ];
  for (const path of [...paths, "public.js"]) {
    requests.push(
      ["timeline_versions", { path, check_syntax: true }],
      ["check_version", { path }],
      ["search_versions", { query: "let", path }],
      ["search_versions", { query: "let", cursor: `9:0:${path}` }],
      ["why", path],
    );
    for (const name of [1, 2, 3, HASH, HASH.slice(0, 7)]) {
      requests.push(
        ["read_version", { path, sha256: name }],
        ["check_version", { path, sha256: name }],
        ["search_versions", { query: "let", path, sha256: name }],
        ["diff_versions", { path, from: name }],
        ["diff_versions", { path, from: 1, to: name }],
      );
    }
    requests.push(["revert_file", { path, sha256: HASH }]);
  }
  const before = project.snapshot();
  for (const [name, args] of requests) {
    const asked = name === "why" ? why(host.workspace, args).then(JSON.stringify) : tool(name, args);
    const answer = await asked.catch((error) => error.message);
    const tellsHash = answer.includes(HASH.slice(0, 12)) && !JSON.stringify(args).includes(HASH);
    assert.ok(!answer.includes(WORD) && !tellsHash, `${name} ${JSON.stringify(args)}: ${answer}`);
  }
  assert.deepEqual(project.snapshot(), before);
}

async function projectWith(t, files) {
  const project = recordedProject(t, {
    "public.js": "let a;\n",
    ".gitignore": "local.js\nbuild/\n*.bak\n",
    ...files,
  });
  await project.turn("start", { "public.js": "let b;\n" });
  return project;
}

test("the sweep notices a secret in a public file", async (t) => {
  await assert.rejects(assertHidden(await projectWith(t, { "a.js": SECRET }), ["a.js"]), /hunter2/);
});

test("ignored files and secret names, however the path is spelled", async (t) => {
  const names = [".env", "api/.env.local", "local.js", "build/a.js", "id_rsa", ".git/a.js", ".ssh/a.js"];
  const project = await projectWith(t, Object.fromEntries(names.map((name) => [name, SECRET])));
  await project.turn("touch them", ...names.map((name) => `echo // more >> ${name}`));
  await assertHidden(project, [
    ...names,
    "./local.js",
    "x/../local.js",
    "local.js/",
    "LOCAL.js",
    project.at("local.js"),
  ]);
});

const MOVES = {
  "a rename": ["mv local.js a.js"],
  "a copy": ["cp local.js a.js"],
  "a hard link": ["ln local.js a.js"],
  "a link": ["ln -s local.js a.js"],
  "a copy over a public file": ["echo 'let c' > a.js", "cat local.js > a.js"],
  "a copy that is edited and deleted": ["cp local.js a.js", "echo // more >> a.js", "rm a.js"],
  "a rename with an edit": ["mv local.js a.js; echo // more >> a.js"],
  "a chain of renames and edits": ["mv local.js b.js", "echo // more >> b.js", "mv b.js a.js"],
  "a copy of a newer secret": ["echo // more >> local.js; cp local.js a.js"],
  "a rule that was lifted": ["echo > .gitignore", "echo // more >> local.js", "cp local.js a.js"],
};
for (const [name, scripts] of Object.entries(MOVES)) {
  test(`privacy follows ${name}`, async (t) => {
    const project = await projectWith(t, { "local.js": SECRET });
    for (const script of scripts) await project.turn("move", script);
    await assertHidden(project, ["a.js", "b.js", "local.js"]);
  });
}

test("privacy follows an ignored folder's rename", async (t) => {
  const project = await projectWith(t, { "build/a.js": SECRET });
  await project.turn("move", "mv build shown", "echo // more >> shown/a.js");
  await assertHidden(project, ["shown/a.js"]);
});

test("a copy that nothing has recorded yet", async (t) => {
  const project = await projectWith(t, { ".env": SECRET });
  project.shell("cp .env a.js");
  await assertHidden(project, ["a.js"]);
});

test("a file that has become private hides its past", async (t) => {
  const project = await projectWith(t);
  await project.turn("write", { "a.js": SECRET, "b.js": `${SECRET}// b\n`, "later/c.js": SECRET });
  await project.turn("hide one", "mv b.js local.js");
  project.shell("printf 'a.js\\nlater/\\n' >> .gitignore");
  await assertHidden(project, ["a.js", "b.js", "later/c.js", "later"]);
});

test("nothing outside the root is read or written", async (t) => {
  const project = await projectWith(t, { "sub/a.js": "let old;\n" });
  const outside = join(project.folder, "a.js");
  writeFileSync(outside, SECRET);
  await project.host.beginTurn("one", "edit outside");
  const end = await project.host.beginCall("one", { kind: "write", path: outside });
  writeFileSync(outside, `${SECRET}// more\n`);
  assert.equal(versionNote(project.host.workspace, await end()), undefined);
  await project.host.endTurn("one");
  await project.turn("link", "rm -r sub; ln -s .. sub; ln -s .. up; ln -s ../a.js link.js");
  await assertHidden(project, [outside, "../a.js", "up/a.js", "sub/a.js", "link.js", "..", "/"]);
  await assert.rejects(project.tool("revert_file", { path: "sub/a.js", sha256: 1 }));
  assert.equal(readFileSync(outside, "utf8"), `${SECRET}// more\n`);
});

test("a revert replaces a link and does not write through it", async (t) => {
  const project = await projectWith(t, { ".env": SECRET });
  await project.turn("link", "ln -sf .env public.js");
  await project.tool("revert_file", { path: "public.js", sha256: 1 });
  assert.deepEqual([project.read("public.js"), project.read(".env")], ["let a;\n", SECRET]);
});

test("a guess at a private file's hash is answered like any other", async (t) => {
  const { tool, host, write } = await projectWith(t);
  await host.beginTurn("one", "write");
  const end = await host.beginCall("one", { kind: "write", path: ".env" });
  write({ ".env": SECRET });
  assert.equal(versionNote(host.workspace, await end()), undefined);
  const guess = (path, hash) =>
    tool("read_version", { path, sha256: hash }).catch(({ message }) => message.replace(hash, ""));
  for (const path of [".env", "public.js"])
    assert.equal(await guess(path, HASH), await guess(path, sha256("wrong")));
});

test("backups, templates and trivial contents make nothing private", async (t) => {
  const { turn, tool } = await projectWith(t, { ".env.example": "KEY=fill me in\n", "local.js": "{}\n" });
  await turn("template", "cp .env.example .env", "mv .env.example env.txt", { "a.json": "{}\n" });
  await turn("backups", "sed -i.bak s/b/c/ public.js", "mv public.js.bak public.js");
  await turn("aside and back", "mv public.js public.js.bak", "mv public.js.bak public.js");
  for (const path of ["env.txt", "a.json", "public.js"])
    assert.match(await tool("timeline_versions", { path }), /on disk/);
});

test("forget erases what the syntax cache quoted, and a private file's hash", async (t) => {
  const { turn, tool, cli, home, host } = await projectWith(t, { ".env": "KEY=swordfish\n" });
  await turn("write", { "a.js": SECRET }, "rm a.js .env");
  assert.match(await tool("check_version", { path: "a.js", sha256: 1 }), /hunter2/);
  await host.close();
  for (const path of ["a.js", ".env"]) assert.equal(cli(["forget", path]).status, 0);
  const files = readdirSync(home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const stored = Buffer.concat(files.map((entry) => readFileSync(join(entry.parentPath, entry.name))));
  for (const trace of [WORD, HASH, sha256("KEY=swordfish\n")]) assert.ok(!stored.includes(trace), trace);
});
