import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { test } from "node:test";
import { projectWith, reasonsOf } from "../losses/project.mjs";
import { filesOf, noticesOf } from "../support/turns.mjs";

const START = {
  ".gitignore": "data/\nlogs/\n*.sqlite\n",
  "a.txt": "a\n",
  "data/raw/one.bin": "\0one",
  "dev.sqlite": "\0rows",
  "logs/server.log": "started\n",
  "node_modules/lib/index.js": "lib\n",
};

test("what git clean takes comes back, and what does not is named", (t) => {
  const project = projectWith(t, START);
  project.shell("git init -q; git add a.txt .gitignore; git commit -qm base");
  project.run("git clean -fdxq");
  const outcome = project.undo();
  assert.deepEqual([outcome.verdict, noticesOf(outcome)], ["done", ["rebuildableRemoved node_modules"]]);
  const stored = Object.keys(START).slice(0, -1);
  assert.deepEqual(stored.map(project.read), Object.values(START).slice(0, -1));
});

test("what a command removes from inside a folder that is not stored is named", (t) => {
  const built = { "build/a.o": "a", "build/b.o": "b", "dist/app.js": "old" };
  const project = projectWith(t, { ...START, ...built, ".gitignore": "build/\ndist/\n" });
  project.shell("git init -q; mkdir -p .git/hooks; echo true > .git/hooks/pre-commit");
  project.run("rm -rf build/* .git/hooks node_modules/absent; rm dist/*; echo new > dist/app.js");
  assert.deepEqual(noticesOf(project.undo()), [
    "notCapturedRemoved .git/hooks",
    "notCapturedRemoved build/*",
  ]);
  project.run("rm dist/*; rmdir dist");
  assert.deepEqual(noticesOf(project.undo()), ["rebuildableRemoved dist"]);
});

test("an ignored file that the command does not name may be a server's, and is left", (t) => {
  const project = projectWith(t, { ...START, "serve.sh": "echo request >> logs/server.log" });
  project.run("sh serve.sh; echo b > a.txt; echo changed > data/raw/one.bin");
  assert.deepEqual(filesOf(project.log()[0]), ["modified a.txt"]);
  assert.deepEqual(reasonsOf(project.undo()), ["logs/server.log ignored"]);
  const paths = ["a.txt", "data/raw/one.bin", "logs/server.log"];
  assert.deepEqual(paths.map(project.read), ["a\n", "\0one", "started\nrequest\n"]);
  assert.equal(project.undo("1", "--file", "logs/server.log").verdict, "done");
  assert.equal(project.read("logs/server.log"), "started\n");
});

test("a file that git tracks is source wherever it lies", (t) => {
  const project = projectWith(t, { ".gitignore": "dist/\n", "dist/kept.js": "old\n" });
  project.shell("git init -q; git add -f .; git commit -qm base");
  project.run("echo new > dist/kept.js");
  assert.deepEqual(filesOf(project.log()[0]), ["modified dist/kept.js"]);
});

test("past the budget a loss is named, and a bare undo does not pass over its turn", (t) => {
  const project = projectWith(t, { ...START, "data/big.bin": randomBytes(3 << 20) });
  assert.equal(project.cli(["config", "ignoredMiB", "1"]).status, 0);
  project.run("echo b > a.txt");
  project.run("rm data/big.bin");
  assert.deepEqual(noticesOf(project.log()[1]), ["notCapturedRemoved data/big.bin"]);
  assert.match(project.cli(["undo"]).stdout, /data\/big\.bin/);
  assert.equal(project.read("a.txt"), "b\n");
});

test("a folder is moved back whole, with what was never stored", (t) => {
  const project = projectWith(t, { "app/a": "a\n", "app/node_modules/lib/index.js": "lib\n" });
  project.shell("git init -q app/inner");
  const before = project.snapshot();
  project.run("mv app web");
  assert.equal(project.undo().verdict, "done");
  assert.deepEqual(project.snapshot(), before);
});

test("every one of many moves is taken back, whatever number its folder is known by", (t) => {
  const files = Array.from({ length: 80 }, (_, index) => [`app/${index}/node_modules/index.js`, "lib\n"]);
  const project = projectWith(t, Object.fromEntries(files));
  const before = project.snapshot();
  project.run("mv app web");
  assert.equal(project.undo().verdict, "done");
  assert.deepEqual(project.snapshot(), before);
});

test("a small change to a large file costs little, and is undone", (t) => {
  const bytes = randomBytes(20 << 20);
  const project = projectWith(t, { "model.bin": bytes });
  const stored = () => project.storeFiles().reduce((sum, file) => sum + statSync(file).size, 0);
  project.run("touch first");
  const before = stored();
  project.run("printf changed | dd of=model.bin bs=1 seek=9000000 conv=notrunc 2>/dev/null");
  assert.ok(stored() - before < 1 << 20, `the store grew by ${stored() - before} bytes`);
  assert.equal(project.undo().verdict, "done");
  assert.ok(readFileSync(project.at("model.bin")).equals(bytes));
});

test("what is excluded is never stored, nor named", (t) => {
  const project = projectWith(t, { "patients/one.txt": "a name\n", "a.txt": "a\n" });
  project.write({ "../home/settings.json": JSON.stringify({ exclude: ["patients/"] }) });
  project.run("rm -r pat*; echo b > a.txt");
  assert.deepEqual(filesOf(project.log()[0]), ["modified a.txt"]);
  assert.ok(project.storeFiles().every((file) => !readFileSync(file).includes("one.txt")));
});

test("an archive of data that was then lost is not removed", async (t) => {
  const project = projectWith(t, { ...START, "data/big.bin": randomBytes(3 << 20) });
  project.cli(["config", "ignoredMiB", "1"]);
  await project.turn(project.host(), "tar cf backup.tar data", "rm -r data");
  const outcome = project.undo();
  assert.equal(outcome.verdict, "refused");
  assert.deepEqual(reasonsOf(outcome), ["backup.tar onlyCopy", "data/big.bin uncaptured"]);
});

test("a bare undo stops once at a turn that changed only an ignored file", (t) => {
  const project = projectWith(t, { ...START, "empty.sh": ": > data/raw/one.bin" });
  project.run("echo b > a.txt");
  project.run("sh empty.sh");
  assert.deepEqual(reasonsOf(project.undo()), ["data/raw/one.bin ignored"]);
  assert.equal(project.read("a.txt"), "b\n");
  project.undo();
  assert.equal(project.read("a.txt"), "a\n");
});
