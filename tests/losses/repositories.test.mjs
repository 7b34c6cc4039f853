// Work that belongs to git, to another worktree or to another project.
import assert from "node:assert/strict";
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { basename, delimiter, dirname, join } from "node:path";
import { test } from "node:test";
import { filesOf } from "../support/turns.mjs";
import { projectWith } from "./project.mjs";

function repository(t) {
  const project = projectWith(t, { a: "old\n" });
  project.commitAll();
  return project;
}

test("an undo leaves a worktree inside the checkout alone", (t) => {
  const project = repository(t);
  project.shell("git worktree add -q trees/other");
  project.run("echo b > b; echo work > trees/other/precious");
  project.cli(["undo"]);
  assert.deepEqual(["b", "trees/other/precious"].map(project.read), [undefined, "work\n"]);
});

test("a git folder of any name is not recorded", (t) => {
  const project = repository(t);
  project.shell("mv .git .bare; echo 'gitdir: ./.bare' > .git; git init -q --bare mirror");
  project.run("echo new > a; git commit -qm new a; git push -q mirror HEAD:refs/heads/new");
  assert.deepEqual(project.log().map(filesOf), [["modified a"]]);
});

test("a history is not applied to another project that takes its path", (t) => {
  const project = repository(t);
  project.run("rm a; echo MIT > LICENSE");
  fs.renameSync(project.root, join(project.folder, "archived"));
  project.write({ LICENSE: "MIT\n", "main.go": "go\n" });
  project.shell("git init -q");
  project.cli(["undo"]);
  assert.deepEqual(["LICENSE", "a"].map(project.read), ["MIT\n", undefined]);
});

test("where the system's birth times move with each change, no folder or file seems new", async (t) => {
  for (const name of ["lstatSync", "statSync"]) {
    const real = fs[name];
    t.mock.method(fs, name, (...args) => {
      const stats = real(...args);
      return stats && Object.assign(stats, { birthtimeMs: stats.ctimeMs });
    });
  }
  syncBuiltinESMExports();
  t.after(() => [t.mock.restoreAll(), syncBuiltinESMExports()]);
  const project = projectWith(t, { a: "a\n", ".gitignore": "logs/\n", "logs/server": "1\n" });
  const host = project.host();
  await project.turn(host, "sleep 0.02; echo agent > a; echo 2 >> logs/server");
  project.shell("sleep 0.02; touch b c d");
  assert.equal((await host.undo(1)).verdict, "done");
  assert.deepEqual(["a", "logs/server"].map(project.read), ["a\n", "1\n2\n"]);
});

test("a committed change is kept, however many commits follow", (t) => {
  const project = repository(t);
  project.run("echo new > a");
  project.shell("git commit -qam agent; for n in $(seq 60); do git commit -q --allow-empty -m $n; done");
  assert.equal(project.log()[0].status, "kept");
});

test("and where its turn went on long after the commit", (t) => {
  const project = repository(t);
  project.run("rm a; git commit -qam agent; sleep 1.1; touch b");
  assert.deepEqual(
    project.log()[0].files.map(({ path, status }) => `${path} ${status}`),
    ["a kept", "b pending"],
  );
});

test("and after git has failed once", (t) => {
  const project = repository(t);
  project.run("echo new > a");
  project.shell(
    "git commit -qam agent; mkdir ../bin; printf '#!/bin/sh\\nexit 128' > ../bin/git; chmod +x ../bin/git",
  );
  const env = { ...project.env, PATH: [project.at("../bin"), process.env.PATH].join(delimiter) };
  project.cli(["log"], { env });
  assert.equal(project.log()[0].status, "kept");
});

test("going back to what was committed a moment ago is not a commit", (t) => {
  const project = projectWith(t, { a: "old\n" });
  project.shell("git init -q; git add a; git commit -qm first; sleep 0.02");
  project.run("echo new > a");
  project.run("echo old > a");
  assert.equal(project.log()[1].status, "pending");
});

test("a case-only rename is undone where only the project's own mount ignores case", async (t) => {
  const project = projectWith(t, { "readme.md": "text\n" });
  const trueCase = (path) => {
    const names = dirname(path) === project.root ? fs.readdirSync(project.root) : [];
    const name = names.find((own) => own.toLowerCase() === basename(path).toLowerCase());
    return name ? join(project.root, name) : path;
  };
  const mount = { ...fs, renameSync: (from, to) => fs.renameSync(trueCase(from), trueCase(to)) };
  for (const name of ["chmodSync", "lstatSync", "openSync", "realpathSync", "unlinkSync", "writeFileSync"])
    mount[name] = (path, ...rest) => fs[name](trueCase(path), ...rest);
  const host = project.host({ fs: mount });
  await host.shellTurn(() => fs.renameSync(project.at("readme.md"), project.at("README.md")));
  assert.equal((await host.undo(1)).verdict, "done");
  assert.deepEqual(fs.readdirSync(project.root), ["readme.md"]);
});
