// What the engine takes from the process that hosts it.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { rmSync } from "node:fs";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { numbered, scratch } from "../support/scratch.mjs";

const text = (bytes) =>
  randomBytes(bytes / 8)
    .toString("hex")
    .replace(/./g, "$&$&$& ");

test("a first capture leaves no pile of buffers behind it", async (t) => {
  const body = text(60_000);
  const project = scratch(
    t,
    numbered(1500, (index) => `${index}\n${body}`),
  );
  const inUse = [];
  const { workspace } = project.host({ onProgress: () => inUse.push(process.memoryUsage().arrayBuffers) });
  await workspace.capture();

  let [least, growth] = [Infinity, 0];
  for (const bytes of inUse) {
    least = Math.min(least, bytes);
    growth = Math.max(growth, bytes - least);
  }
  assert.ok(inUse.length > 10);
  assert.ok(growth < 12e6, `${growth} bytes`);
  assert.deepEqual(workspace.check().problems, []);
});

test("a capture in the background finishes with no request to drive it", { timeout: 60_000 }, async (t) => {
  const body = text(20_000);
  const project = scratch(
    t,
    numbered(1500, (index) => `${index}\n${body}`),
  );
  let isDone = false;
  const host = project.host({ resident: true, onProgress: (done, total) => (isDone = done === total) });
  await host.beginTurn("one", "a prompt");
  while (!isDone) await setTimeout(20, undefined, { signal: t.signal });

  await host.workspace.idle();
  assert.deepEqual(host.workspace.check().problems, []);
});

test("calls in a row let the host's event loop turn", { skip: process.platform !== "linux" }, async (t) => {
  const project = scratch(t, { "a.txt": "" });
  const host = project.host({ resident: true });
  await host.shellTurn(() => {});
  await host.beginTurn("one", "a prompt");
  await host.workspace.idle();
  await setTimeout(30);

  let [waiting, most] = [0, 0];
  for (let call = 0; call < 30; call++) {
    most = Math.max(most, ++waiting);
    setImmediate(() => waiting--);
    const end = await host.beginCall("one", { kind: "shell" });
    project.write({ "a.txt": `${call}\n` });
    await end();
  }
  assert.ok(most <= 2, `${most} callbacks waited`);
});

test("the native program reads what either of the SDK's encoders stored", async (t) => {
  const project = scratch(t, { "a.txt": "" });
  const host = project.host();
  const sizes = [8, 4096, 32_760, 32_768, 32_776, 300_000];
  const contents = sizes.flatMap((size) => [text(size), randomBytes(size)]);
  for (const [index, content] of contents.entries())
    await host.shellTurn(() => project.write({ [index]: content }));
  const stored = project.snapshot();
  const turn = await host.shellTurn(() => {
    for (const index of contents.keys()) rmSync(project.at(String(index)));
  });

  assert.deepEqual(host.workspace.check().problems, []);
  assert.equal(project.cli(["undo", String(turn)]).status, 0);
  assert.deepEqual(project.snapshot(), stored);
});
