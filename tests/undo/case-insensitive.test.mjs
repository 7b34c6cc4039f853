// A file system that ignores case, as those of macOS and Windows do, laid over real files.
import assert from "node:assert/strict";
import fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { test } from "node:test";
import { scratch } from "../support/scratch.mjs";

/** The path as it is really spelled on disk, as far as it exists. */
function trueCase(path) {
  if (dirname(path) === path) return path;
  const folder = trueCase(dirname(path));
  const names = fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? fs.readdirSync(folder) : [];
  return join(
    folder,
    names.find((name) => name.toLowerCase() === basename(path).toLowerCase()) ?? basename(path),
  );
}

const folding =
  (call) =>
  (path, ...rest) =>
    call(trueCase(path), ...rest);
const BY_PATH = [
  "accessSync",
  "chmodSync",
  "lstatSync",
  "mkdirSync",
  "openSync",
  "readdirSync",
  "rmdirSync",
  "unlinkSync",
  "writeFileSync",
];
const caseless = {
  ...fs,
  ...Object.fromEntries(BY_PATH.map((name) => [name, folding(fs[name])])),
  realpathSync: folding(fs.realpathSync),
  renameSync: (from, to) => fs.renameSync(trueCase(from), trueCase(to)),
};

test("case-only renames of a file and a folder are undone and redone", async (t) => {
  const project = scratch(t, { "readme.md": "text\n", "Src/a": "a\n" });
  const before = project.snapshot();
  const host = project.host({ fs: caseless });
  await host.shellTurn(() => {
    fs.renameSync(project.at("readme.md"), project.at("README.md"));
    fs.renameSync(project.at("Src"), project.at("src"));
  });
  const after = project.snapshot();
  const [{ files }] = await host.review.log({});
  assert.deepEqual(
    files.map(({ from, path }) => [from, path]),
    [
      ["readme.md", "README.md"],
      ["Src/a", "src/a"],
    ],
  );
  assert.equal((await host.undo(1)).verdict, "done");
  assert.deepEqual(project.snapshot(), before);
  assert.equal((await host.review.redo({})).verdict, "done");
  assert.deepEqual(project.snapshot(), after);
});

test("a file tool that spells a path in another case edits the file that is there", async (t) => {
  const project = scratch(t, { "Src/Main.ts": "old\n" });
  const host = project.host({ fs: caseless });
  await host.beginTurn("one", "a prompt");
  const end = await host.beginCall("one", { kind: "write", path: project.at("src/main.ts") });
  project.write({ "Src/Main.ts": "new\n" });
  await end();
  const [{ files }] = await host.review.log({});
  assert.deepEqual(
    files.map(({ kind, path }) => [kind, path]),
    [["modified", "Src/Main.ts"]],
  );
});

test("an undo never overwrites the user's file of the same name in another case", async (t) => {
  const project = scratch(t, { notes: "old\n" });
  const host = project.host({ fs: caseless });
  await host.shellTurn(() => fs.rmSync(project.at("notes")));
  project.write({ NOTES: "mine\n" });
  await assert.rejects(host.undo(1), /Could not write notes.*Nothing was changed/);
  assert.deepEqual(Object.keys(project.snapshot()).map(project.read), ["mine\n"]);
});
