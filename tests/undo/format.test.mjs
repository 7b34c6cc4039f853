// The fixture is a released store. It is never made again: a new format adds a fixture of its own.
import assert from "node:assert/strict";
import { chmodSync, copyFileSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { scratch } from "../support/scratch.mjs";

const fixture = (name) => new URL(`../fixtures/store-format-1/${name}`, import.meta.url);

test("a store of format 1 opens whole: its log, every version, a redo and a restore", async (t) => {
  const { files, log, redone, restored } = JSON.parse(readFileSync(fixture("expected.json"), "utf8"));
  const project = scratch(
    t,
    Object.fromEntries(Object.entries(files).map(([path, bytes]) => [path, Buffer.from(bytes, "base64")])),
  );
  for (const path of Object.keys(files)) chmodSync(project.at(path), path === "run.sh" ? 0o755 : 0o644);
  symlinkSync("long.txt", project.at("link"));
  project.run("true");
  const stores = join(project.home, "workspaces");
  const folder = join(stores, readdirSync(stores)[0]);
  for (const side of ["wal", "shm"]) rmSync(join(folder, `history.db-${side}`), { force: true });
  copyFileSync(fixture("history.db"), join(folder, "history.db"));

  const listed = project.log().map(({ turn, prompt, added, removed, files, outside }) => ({
    ...{ turn, prompt, added, removed },
    files: [...files, ...outside].map(
      (file) => `${file.kind} ${file.path} ${file.status}${file.uncertain ? " uncertain" : ""}`,
    ),
  }));
  assert.deepEqual(listed, log);
  const { workspace, review } = project.host();
  assert.deepEqual(workspace.check().problems, []);
  assert.deepEqual(await review.privatePaths({ paths: [".env", "long.txt"] }), [".env"]);
  assert.equal(project.cli(["redo"]).status, 0);
  assert.deepEqual(project.snapshot(), redone);
  assert.equal(project.cli(["restore", "1", "--uncertain"]).status, 0);
  assert.deepEqual(project.snapshot(), restored);
});
