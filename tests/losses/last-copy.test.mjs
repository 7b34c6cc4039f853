// An undo asks before it removes an archive or a copy of what is gone for good, and only then.
import assert from "node:assert/strict";
import { test } from "node:test";
import { hookSession } from "../support/hook-session.mjs";
import { lines, projectWith, reasonsOf } from "./project.mjs";

/** Each turn is a list of commands. */
function after(t, turns) {
  const project = projectWith(t, {
    ".gitignore": "data/\ndist/\n",
    a: "a\n",
    "lib/x": "x\n",
    "data/big.csv": lines(150_000),
    "data/small.csv": "small\n",
    "dist/report.txt": "a report\n",
    "node_modules/m/index.js": "module\n",
    "../inbox/letter": "a letter\n",
  });
  project.cli(["config", "ignoredMiB", "1"]);
  project.shell("cd lib; git init -q; git add -A; git commit -qm base");
  const session = hookSession(project);
  for (const commands of turns) session.turn("go", ...commands);
  return project;
}

const nameOf = (turns) => turns.map((commands) => commands.join(", ")).join("; next turn: ");

for (const turns of [
  [["tar czf kept lib"], ["rm -rf lib"]],
  [["tar cf kept data"], ["rm -rf data"]],
  [["head data/big.csv > kept"], ["rm -rf data"]],
  [["tar czf kept -C .. inbox --remove-files"]],
  [["tar czf kept dist", "rm -r dist"]],
  [["cp dist/report.txt kept && rm -r dist"]],
  [["cp dist/report.txt kept"], ["rm -r dist; mkdir dist"]],
]) {
  test(`the last copy is not removed unasked: ${nameOf(turns)}`, (t) => {
    const project = after(t, turns);
    assert.ok(reasonsOf(project.undo("1")).includes("kept onlyCopy"));
    assert.notEqual(project.read("kept"), undefined);
    const { verdict, files } = project.undo("1", "--force");
    assert.deepEqual([verdict, files.some((file) => file.forced)], ["done", false]);
  });
}

for (const turns of [
  [["echo b > a; echo new > made; du -s node_modules; rm -rf node_modules"]],
  [["rm -r dist && mkdir dist && cp a dist && echo new > made"]],
  [["cp dist/report.txt made"]],
  [["tar czf made lib/x && rm lib/x"]],
  [["tar czf made data"], ["mv data/big.csv data/moved.csv; rm -rf node_modules"]],
  [["printf '\\0' > made"], ["rm -rf lib data"]],
]) {
  test(`no question is raised by: ${nameOf(turns)}`, (t) => {
    const project = after(t, turns);
    assert.deepEqual([project.undo("1").verdict, project.read("made")], ["done", undefined]);
  });
}

for (const turns of [
  [["rm -r dist"], ["mv data dist"]],
  [["true"], ["mv data dist"]],
  [["true"], ["mv data/big.csv node_modules/m/other"]],
  [["true"], ["mv data/big.csv data/b"], ["mkdir old; mv data/b old"]],
]) {
  test(`what was never stored is moved back: ${nameOf(turns)}`, (t) => {
    const project = after(t, turns);
    assert.doesNotMatch(project.cli(["log"]).stdout, /Removed data/);
    const isBack = () => project.read("data/big.csv") === lines(150_000);
    assert.deepEqual([project.cli(["restore", "2"]).status, isBack()], [0, true]);
    assert.equal(project.read("data/small.csv"), "small\n");
    assert.deepEqual([project.cli(["redo"]).status, isBack()], [0, false]);
  });
}
