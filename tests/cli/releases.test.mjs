// Successive releases of real packages, replayed as turns.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync } from "node:fs";
import { test } from "node:test";
import { RELEASES, release } from "../bench/releases.mjs";
import { scratch } from "../support/scratch.mjs";

function countsByGit(before, after) {
  const args = ["diff", "--no-index", "--minimal", "--find-renames", "--shortstat", before, after];
  const { stdout } = spawnSync("git", args, { encoding: "utf8" });
  return [/(\d+) insertion/, /(\d+) deletion/].map((pattern) => Number(pattern.exec(stdout)?.[1] ?? 0));
}

for (const name of ["eslint", "tdesign-miniprogram"]) {
  test(`${name}: counts within 3% of git's, patches that git reverses, and exact undos`, (t) => {
    const folders = RELEASES[name].map((version) => release(name, version));
    const project = scratch(t);
    cpSync(folders[0], project.root, { recursive: true });
    const trees = [project.snapshot()];
    for (const [index, folder] of folders.slice(1).entries()) {
      assert.equal(
        project.cli(["run", "--", "/bin/sh", "-c", 'find . -mindepth 1 -delete; cp -R "$0"/. .', folder])
          .status,
        0,
      );
      trees.push(project.snapshot());
      const { added, removed } = project.log().at(-1);
      const byGit = countsByGit(folders[index], folder);
      t.diagnostic(`+${added} −${removed}; git +${byGit[0]} −${byGit[1]}`);
      assert.ok([added, removed].every((count, side) => Math.abs(count - byGit[side]) <= 0.03 * byGit[side]));

      const copy = scratch(t);
      cpSync(project.root, copy.root, { recursive: true });
      const input = project.cli(["diff"], { encoding: "buffer" }).stdout;
      assert.equal(spawnSync("git", ["apply", "-R"], { cwd: copy.root, input }).status, 0);
      assert.deepEqual(copy.snapshot(), trees[index]);
    }
    for (const tree of trees.toReversed().slice(1)) {
      assert.equal(project.cli(["undo"]).status, 0);
      assert.deepEqual(project.snapshot(), tree);
    }
  });
}
