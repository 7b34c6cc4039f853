import assert from "node:assert/strict";
import { chmodSync, rmSync, statSync, utimesSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import threads from "node:worker_threads";
import { numbered, scratch } from "../support/scratch.mjs";

test("a scan finds every change, with a second thread and once that has died", async (t) => {
  const files = numbered(12_000, (index) => `${index}\n`);
  const paths = Object.keys(files);
  const project = scratch(t, files);
  const started = [];
  const onWorker = (worker) => started.push(worker);
  process.on("worker", onWorker);
  const received = t.mock.method(threads, "receiveMessageOnPort");
  syncBuiltinESMExports();
  t.after(() => process.off("worker", onWorker));
  const host = project.host();
  // Files younger than a clock tick are read again at every scan, which would hide a miss.
  await setTimeout(30);

  async function changeSome(round) {
    const picked = paths.filter((_, index) => index % 101 === round);
    const turn = await host.shellTurn(() => {
      for (const [index, path] of picked.entries()) {
        const { atime, mtime } = statSync(project.at(path));
        if (index % 3 === 0) rmSync(project.at(path));
        else if (index % 3 === 1) chmodSync(project.at(path), 0o444);
        else {
          project.write({ [path]: files[path].replace("\n", "!") });
          utimesSync(project.at(path), atime, mtime);
        }
      }
    });
    const [summary] = await host.review.log({ turn });
    assert.deepEqual(summary.files.map(({ path }) => path).sort(), picked.sort());
  }

  const hasHelped = () => received.mock.calls.some(({ result }) => result);
  for (let round = 0; round < 2 || (!hasHelped() && round < 50); round++) await changeSome(round);
  assert.ok(hasHelped());
  assert.equal(started.length, 1);
  await started[0].terminate();
  await changeSome(50);
});
