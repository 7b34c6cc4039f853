// Recording and undo, through the SDK, beside shadow git.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { sdkHost } from "../support/sdk-host.mjs";
import { longSource } from "./releases.mjs";
import { Table } from "./table.mjs";
import { median, race } from "./timing.mjs";
import { projectTree, shadowGit, toucher } from "./trees.mjs";

const scratch = mkdtempSync(join(tmpdir(), "turnback-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
const fresh = () => mkdtempSync(join(scratch, "store-"));
const table = new Table(`Recording and undo, Node ${process.versions.node} (medians)`);
const label = (count) => `${count.toLocaleString("en")} files`;

function mebibytesIn(folder) {
  const sizes = readdirSync(folder, { recursive: true }).map(
    (path) => statSync(join(folder, path)).blocks * 512,
  );
  return sizes.reduce((total, size) => total + size, 0) / 2 ** 20;
}

const versus = (name, { ours, git }, target) =>
  table.versus(name, { ours: ours.median, peers: { "shadow git": git.median }, target });

async function firstCapture(count, targets) {
  const { root, paths } = projectTree(count);
  const folders = {};
  const renew = (name) => () => {
    if (folders[name]) rmSync(folders[name], { recursive: true });
    folders[name] = fresh();
    // The system may have dropped the files from its cache since the last round.
    for (const path of paths) readFileSync(join(root, path));
    execFileSync("sync");
  };
  let stall = 0;
  const ours = async () => {
    const delay = monitorEventLoopDelay({ resolution: 5 });
    const host = sdkHost(root, folders.ours);
    delay.enable();
    await host.workspace.capture();
    delay.disable();
    stall = Math.max(stall, delay.max / 1e6);
    await host.close();
  };
  const git = () => shadowGit(root, folders.git).checkpoint();
  const times = await race(
    { ours: { prepare: renew("ours"), run: ours }, git: { prepare: renew("git"), run: git } },
    { rounds: 3, budgetMs: 60_000 },
  );
  versus(`first capture, ${label(count)}`, times, targets?.speed);
  table.versus("  on disk", {
    ours: mebibytesIn(folders.ours),
    peers: { "shadow git": mebibytesIn(folders.git) },
    target: targets?.disk,
    unit: "MiB",
  });
  table.under("  longest stall of the host", { ours: stall, limit: 100 });
  return folders;
}

async function warm(count, folders, undoTarget) {
  const tree = projectTree(count);
  const touch = toucher(tree);
  const shadow = shadowGit(tree.root, folders.git);
  const checkpoint = { prepare: touch, run: shadow.checkpoint };

  const scanning = sdkHost(tree.root, folders.ours);
  await scanning.beginTurn("scan", "a prompt");
  let end;
  const prepare = async () => {
    end = await scanning.beginCall("scan", { kind: "shell" });
    touch();
  };
  versus(
    `full scan with one file changed, ${label(count)}`,
    await race({ ours: { prepare, run: () => end() }, git: checkpoint }),
    1.5,
  );
  await scanning.endTurn("scan");
  await scanning.close();

  const host = sdkHost(tree.root, folders.ours, { resident: true });
  let [turn, treeId] = [];
  const undos = (files, undo) => ({
    ours: {
      async prepare() {
        turn = await host.shellTurn(() => touch(files));
        await host.workspace.idle();
      },
      run: () => undo(files),
    },
    git: {
      prepare() {
        treeId = shadow.checkpoint();
        touch(files);
      },
      // Without the checkpoint first, it would know nothing of the changes, nor could it redo.
      run: () => [shadow.checkpoint(), shadow.restore(treeId)],
    },
  });
  const inProcess = async (files) => {
    if ((await host.undo(turn)).files.length !== files) throw new Error("The undo left files out.");
  };
  versus(`undo of three files in-process, ${label(count)}`, await race(undos(3, inProcess)), undoTarget);
  const large = await race(undos(1000, inProcess), { rounds: 3 });
  versus(`undo of 1,000 files in-process, ${label(count)}`, large, 2);
  await host.close();
}

/** Time added to each of `calls` shell calls that change one file, and the memory in use along the way. */
async function shellCalls(count, home, calls) {
  const tree = projectTree(count);
  const touch = toucher(tree);
  const host = sdkHost(tree.root, home, { resident: true });
  await host.workspace.capture();
  const [times, memory] = [[], []];
  for (let call = 0; call < calls; call++) {
    if (call % 500 === 0) {
      await host.beginTurn("calls", "a prompt");
      await host.workspace.idle();
      await setTimeout(50);
    }
    const start = performance.now();
    const end = await host.beginCall("calls", { kind: "shell" });
    const paused = performance.now();
    touch();
    const resumed = performance.now();
    await end();
    times.push(paused - start + performance.now() - resumed);
    memory.push(process.memoryUsage.rss() / 1e6);
  }
  await host.endTurn("calls");
  await host.close();
  if (host.warnings.length) throw new Error(host.warnings[0]);
  return {
    time: median(times),
    early: Math.max(...memory.slice(0, calls / 5)),
    late: Math.max(...memory.slice(-calls / 5)),
    peak: process.resourceUsage().maxRSS * 1.024e-3,
  };
}

/** In a process of its own, so that its memory is its own. */
function resident(count, home, calls) {
  const args = [fileURLToPath(import.meta.url), "resident", count, home, calls].map(String);
  return JSON.parse(execFileSync(process.execPath, args, { encoding: "utf8" }));
}

async function manyEdits() {
  const [root, home] = [join(scratch, "edits"), fresh()];
  let size = 0;
  const lines = longSource().filter((line) => {
    size += line.length;
    return size < 1e6;
  });
  const save = () => writeFileSync(join(root, "large.js"), lines.join(""), "latin1");
  mkdirSync(root);
  save();
  const host = sdkHost(root, home);
  for (let edit = 0; edit < 1000; edit++) {
    lines[(edit * 7919) % lines.length] = `// edit ${edit}\n`;
    await host.shellTurn(save);
  }
  table.under("store after 1,000 one-line edits to a 1 MB file", {
    ours: mebibytesIn(home) * 1.048576,
    limit: 20,
    unit: "MB",
  });
  await host.close();
}

const [mode, ...args] = process.argv.slice(2);
if (mode === "resident") {
  console.log(JSON.stringify(await shellCalls(Number(args[0]), args[1], Number(args[2]))));
} else {
  for (const count of (process.env.FILES ?? "5000,50000,500000").split(",").map(Number)) {
    const isMain = count === 50_000;
    const folders =
      count > 50_000
        ? { ours: fresh() }
        : await firstCapture(count, isMain ? { speed: 2.5, disk: 2 } : { speed: 2 });
    if (folders.git) await warm(count, folders, isMain ? 10 : 2);
    const { time, early, late } = resident(count, folders.ours, isMain ? 50_000 : 1000);
    table.under(`added to a shell call in-process, ${label(count)}`, { ours: time, limit: 3 });
    if (!isMain) continue;
    table.under("  memory of that process, first 10,000 calls", { ours: early, limit: 150, unit: "MB" });
    table.under("  memory of that process, last 10,000 of 50,000", { ours: late, limit: 150, unit: "MB" });
    const { peak } = resident(count, fresh(), 1000);
    table.under("  and of one that makes the first capture too", { ours: peak, limit: 150, unit: "MB" });
  }
  await manyEdits();
  table.print();
}
