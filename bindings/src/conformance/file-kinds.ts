/** Files as people really have them. */
import assert from "node:assert/strict";
import {
  chmodSync,
  mkdirSync,
  readFileSync,
  renameSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { type Plays, text } from "./stage.js";

const KINDS: Record<string, (path: string, round: string) => void> = {
  absent: () => {},
  empty: (path) => writeFileSync(path, ""),
  text: (path, round) => writeFileSync(path, `${round} text\n`),
  binary: (path, round) => writeFileSync(path, Buffer.from(`\0\xff${round}\0\0\x01`, "latin1")),
  executable: (path) => {
    writeFileSync(path, "first text\n");
    chmodSync(path, 0o755);
  },
  link: (path, round) => symlinkSync(`${round}-target`, path),
  folder: (path) => mkdirSync(path, 0o700),
  fullFolder: (path, round) => {
    mkdirSync(`${path}/inner`, { recursive: true });
    writeFileSync(`${path}/inner/${round}`, `${round} inside\n`);
  },
};

const CHINESE = "这是一个用来检查编码的中文句子";
const GBK = Buffer.from("d5e2cac7d2bbb8f6d3c3c0b4bcecb2e9b1e0c2ebb5c4d6d0cec4bee4d7d3", "hex").toString(
  "latin1",
);

const ENCODINGS: Record<string, (content: string) => Buffer> = {
  gbk: (content) => Buffer.from(content.replaceAll(CHINESE, GBK), "latin1"),
  utf16: (content) => Buffer.from(`\ufeff${content.replaceAll("\n", "\r\n")}`, "utf16le"),
  utf16be: (content) => Buffer.from(`\ufeff${content}`, "utf16le").swap16(),
  bom: (content) => Buffer.from(`\ufeff${content}`),
  mixed: (content) => Buffer.from(content.replace(/[13579]\n/g, (end) => `${end[0]}\r\n`)),
  unterminated: (content) => Buffer.from(content.trimEnd()),
};

export const fileKinds: Plays = {
  async "overwritten and recreated files are modified, not created"(stage) {
    stage.write({ a: "a\n", b: "b\n" });
    await stage.turn(async (agent) => {
      await agent.write("a", "over\n");
      await agent.shell(() => stage.remove("b"));
      await agent.write("b", "again\n");
    });
    await stage.lists(1, ["modified a", "modified b"]);
    await stage.undo(1);
    stage.holds({ a: "a\n", b: "b\n" });
  },

  async "empty is not absent"(stage) {
    stage.write({ "__init__.py": "" });
    await stage.turn(async (agent) => {
      await agent.write("__init__.py", "import os\n");
      await agent.write("new.py", "");
    });
    await stage.undo(1);
    stage.holds({ "__init__.py": "", "new.py": undefined });
  },

  async "every kind of path becomes every kind, and back"(stage) {
    const kinds = Object.entries(KINDS);
    const grid = kinds.flatMap(([from, before]) =>
      kinds.map(([to, after]) => ({ path: `${from}-${to}`, before, after })),
    );
    for (const { path, before } of grid) before(stage.at(path), "first");
    const first = stage.snapshot();
    await stage.turn((agent) =>
      agent.shell(() => {
        for (const { path, after } of grid) {
          stage.remove(path);
          after(stage.at(path), "second");
        }
      }),
    );
    const second = stage.snapshot();
    for (let round = 0; round < 2; round++) {
      await stage.undo(1);
      assert.deepEqual(stage.snapshot(), first);
      await stage.redo();
      assert.deepEqual(stage.snapshot(), second);
    }
  },

  async "odd names are shown and undone exactly"(stage) {
    const odd = process.platform === "win32" ? [] : ['say "hi"', "new\nline", "back\\slash", "c:"];
    const composed = process.platform === "darwin" ? ["caf\u00e9"] : ["caf\u00e9", "cafe\u0301"];
    const names = ["中文/文件.txt", "🎉", "it's here", "-rf", "__proto__", ...odd, ...composed];
    const all = (suffix: string) => Object.fromEntries(names.map((name) => [name, name + suffix]));
    stage.write({ ...all("\n"), "readme.md": text() });
    const before = stage.snapshot();
    await stage.turn((agent) =>
      agent.shell(() => {
        stage.write(all(" changed\n"));
        renameSync(stage.at("readme.md"), stage.at("README.md"));
      }),
    );
    await stage.lists(1, [...names.map((name) => `modified ${name}`), "renamed README.md"]);
    await stage.undo(1);
    assert.deepEqual(stage.snapshot(), before);
  },

  async "any encoding is readable, and undone hunk by hunk without touching another byte"(stage) {
    const encoded = (changes: Record<number, string>) =>
      Object.fromEntries(
        Object.entries(ENCODINGS).map(([name, encode]) => [name, encode(text(changes, CHINESE))]),
      );
    const [first, last] = [{ 1: `${CHINESE} new 1` }, { 40: `${CHINESE} new 40` }];
    stage.write(encoded({}));
    await stage.turn((agent) => agent.shell(() => stage.write(encoded({ ...first, ...last }))));
    const { review } = await stage.host();
    for (const { id, path, added } of (await review.changes({ scope: { kind: "turn", turn: 1 } })).changes) {
      const { rows } = await review.rows({ pair: { change: id }, start: 0, count: 100 });
      const lines = rows.flatMap((row) =>
        row.kind === "changed" && row.after ? [row.after.text.replace("\ufeff", "")] : [],
      );
      assert.deepEqual([path, added, lines], [path, 2, [first[1], last[40]]]);
      await stage.undo(1, { path, hunk: 1 });
      assert.deepEqual(readFileSync(stage.at(path)), encoded(last)[path]);
      await stage.undo(1, { path, hunk: 2 });
      assert.deepEqual(readFileSync(stage.at(path)), encoded({})[path]);
    }
    await stage.lists(
      1,
      Object.keys(ENCODINGS).map((name) => `modified ${name} undone`),
    );
  },

  async "a large file is undone like any other"(stage) {
    await stage.turn((agent) =>
      agent.shell(() => {
        stage.write({ small: "s\n", large: "" });
        truncateSync(stage.at("large"), 17 << 20);
      }),
    );
    const after = stage.snapshot();
    await stage.undo(1);
    stage.holds({ small: undefined, large: undefined });
    await stage.redo();
    assert.deepEqual(stage.snapshot(), after);
  },

  async "a file tool's write through a link is undone at its target"(stage) {
    stage.write({ "real/a": "old\n" });
    symlinkSync("real/a", stage.at("alias"));
    const before = stage.snapshot();
    await stage.turn((agent) => agent.write("alias", "new\n"));
    await stage.lists(1, ["modified real/a"]);
    await stage.undo(1);
    assert.deepEqual(stage.snapshot(), before);
  },
};
