// Each way in which a watcher can miss a change. The resident recorder must still find it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs, { linkSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { describe, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { numbered, scratch } from "../support/scratch.mjs";

async function watching(project) {
  const host = project.host({ resident: true });
  // Files younger than a clock tick are read again at every scan, which would hide a miss.
  await setTimeout(30);
  await host.shellTurn(() => {});
  await host.workspace.idle();
  return host;
}

async function changedBy(host, command) {
  const turn = await host.shellTurn(command);
  await host.workspace.idle();
  const [{ files }] = await host.review.log({ turn });
  assert.deepEqual(host.warnings, []);
  return files.map(({ path, doubt }) => (doubt ? `${path} ${doubt}` : path));
}

function replacing(t, name, replacement) {
  const mock = t.mock.method(fs, name, replacement);
  syncBuiltinESMExports();
  t.after(() => {
    mock.mock.restore();
    syncBuiltinESMExports();
  });
  return mock.mock;
}

describe("watchers", { skip: process.platform !== "linux" }, () => {
  test("a call looks only at what it changed", async (t) => {
    const project = scratch(t, numbered(1000, String));
    const stats = replacing(t, "lstatSync", fs.lstatSync);
    const host = await watching(project);
    assert.ok(stats.callCount() > 1000);
    await host.beginTurn("one", "a prompt");
    await host.workspace.idle();
    stats.resetCalls();
    const end = await host.beginCall("one", { kind: "shell" });
    project.write({ "d1/f1": "changed" });
    await end();
    assert.ok(stats.callCount() < 50, `${stats.callCount()} stat calls`);
  });

  test("a burst that overflows the kernel's queue", async (t) => {
    const project = scratch(t, { a: "", b: "", "deep/last": "old\n" });
    const host = await watching(project);
    const queue = Number(readFileSync("/proc/sys/fs/inotify/max_queued_events", "utf8"));
    const changed = await changedBy(host, () => {
      // The kernel merges repeats of one event, so two files take turns.
      const files = ["a", "b"].map((name) => fs.openSync(project.at(name), "w"));
      for (let write = 0; write < queue + 1000; write++) fs.writeSync(files[write % 2], "x", 0);
      for (const file of files) fs.closeSync(file);
      project.write({ "deep/last": "new\n" });
    });
    assert.deepEqual(changed, ["a", "b", "deep/last"]);
    assert.deepEqual(await changedBy(host, () => project.write({ "deep/last": "again\n" })), ["deep/last"]);
  });

  test("running out of watches", async (t) => {
    const project = scratch(t, numbered(20, String));
    const { watch } = fs;
    let left = 8;
    replacing(t, "watch", (...args) => {
      if (left-- > 0) return watch(...args);
      throw Object.assign(new Error("ENOSPC: System limit for number of file watchers reached"), {
        code: "ENOSPC",
      });
    });
    const host = await watching(project);
    assert.ok(left < 0);
    assert.equal((await changedBy(host, () => project.write(numbered(20, () => "changed")))).length, 20);
  });

  test("a write through mmap", async (t) => {
    const project = scratch(t, { mapped: "old\n" });
    const host = await watching(project);
    const script = "import mmap; f = open('mapped', 'r+b'); mmap.mmap(f.fileno(), 0)[:3] = b'new'";
    assert.deepEqual(
      await changedBy(host, () => execFileSync("python3", ["-c", script], { cwd: project.root })),
      ["mapped missed"],
    );
    await host.undo(2, { uncertain: true });
    assert.equal(project.read("mapped"), "old\n");
  });

  test("a write through a hard link outside the tree", async (t) => {
    const project = scratch(t, { known: "old\n", fresh: "old\n" });
    const [known, fresh] = ["known", "fresh"].map((name) => join(project.folder, name));
    linkSync(project.at("known"), known);
    const host = await watching(project);
    const changed = await changedBy(host, () => {
      linkSync(project.at("fresh"), fresh);
      for (const path of [known, fresh]) writeFileSync(path, "new\n");
    });
    assert.deepEqual(changed, ["fresh missed", "known"]);
  });

  test("folders that are renamed, swapped or made again", async (t) => {
    const project = scratch(t, { "a/in/x": "x\n", "b/in/x": "other\n", "c/x": "c\n" });
    const host = await watching(project);
    const swap = () => {
      for (const [from, to] of ["at", "ba", "tb"]) renameSync(project.at(from), project.at(to));
      rmSync(project.at("c"), { recursive: true });
      mkdirSync(project.at("c"));
    };
    assert.deepEqual(await changedBy(host, swap), ["a/in/x", "b/in/x", "c/x"]);
    assert.deepEqual(await changedBy(host, () => project.write({ "a/in/x": "1\n", "c/y": "2\n" })), [
      "a/in/x",
      "c/y",
    ]);
  });

  test("the root itself is removed", async (t) => {
    const project = scratch(t, { "d/a": "a\n" });
    const before = project.snapshot();
    const host = await watching(project);
    assert.deepEqual(await changedBy(host, () => rmSync(project.root, { recursive: true })), ["d/a"]);
    await host.undo(2);
    assert.deepEqual(project.snapshot(), before);
    assert.deepEqual(await changedBy(host, () => project.write({ "d/a": "again\n" })), ["d/a"]);
  });

  test("another process records in between", async (t) => {
    const project = scratch(t, { a: "a\n" });
    const host = await watching(project);
    project.run("mkdir new; echo x > new/x; echo y > a");
    assert.deepEqual(await changedBy(host, () => rmSync(project.at("new/x"))), ["new/x"]);
    project.cli(["undo", "3"]);
    assert.deepEqual(await changedBy(host, () => {}), []);
  });

  test("the recorder dies mid-call, and another ends it", async (t) => {
    const project = scratch(t, { a: "a\n" });
    const event = (kind) => ({
      agent: "test",
      session: "one",
      action: { kind, call: { key: "1", tool: "shell", reach: "anywhere" } },
    });
    const first = await watching(project);
    await first.beginTurn("one", "a prompt");
    await first.workspace.record(event("callStart"));
    await first.close();
    project.write({ a: "agent\n" });
    const second = project.host({ resident: true });
    await second.workspace.record(event("callEnd"));
    assert.equal((await second.undo(2)).verdict, "done");
    assert.equal(project.read("a"), "a\n");
  });
});
