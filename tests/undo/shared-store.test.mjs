// The native program and the SDK, which runs on wasm, use one store at once.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { numbered, scratch } from "../support/scratch.mjs";

const ROUNDS = 4;

const SDK_WRITER = `
import { appendFileSync } from "node:fs";
import { sdkHost } from ${JSON.stringify(new URL("../support/sdk-host.mjs", import.meta.url))};
const [path, resident] = process.argv.slice(1);
const host = sdkHost(process.cwd(), process.env.TURNBACK_HOME, { resident: resident === "true" });
for (let round = 0; round < ${ROUNDS}; round++) await host.shellTurn(() => appendFileSync(path, round + "\\n"), path);
await host.close();
if (host.warnings.length) throw new Error(host.warnings.join());`;

test("four native and four wasm processes recording at once lose nothing", async (t) => {
  const project = scratch(
    t,
    numbered(200, (index) => `${index}\n`),
  );
  const before = project.snapshot();
  const succeeds = async (child) => assert.deepEqual(await once(child, "exit"), [0, null]);
  const native = async (path) => {
    for (let round = 0; round < ROUNDS; round++) {
      const append = `fs.appendFileSync("${path}", "${round}\\n")`;
      await succeeds(project.startCli(["run", "--", process.execPath, "-e", append]));
    }
  };
  const wasm = (path, index) => {
    const args = ["--input-type=module", "-e", SDK_WRITER, path, String(index < 4)];
    return succeeds(spawn(process.execPath, args, { cwd: project.root, env: project.env, stdio: "inherit" }));
  };
  const paths = Array.from({ length: 8 }, (_, own) => `d${own}/f${own}`);
  await Promise.all(paths.map((path, index) => (index % 2 ? native : wasm)(path, index)));
  const after = project.snapshot();

  const { workspace, review } = project.host();
  const log = project.log();
  assert.deepEqual(
    log.map(({ turn, gaps }) => [turn, gaps]),
    Array.from({ length: 8 * ROUNDS }, (_, index) => [index + 1, []]),
  );
  assert.deepEqual(log, JSON.parse(JSON.stringify(await review.log({}))));
  assert.deepEqual(workspace.check().problems, []);
  assert.equal((await review.undo({ scope: { kind: "pending" }, uncertain: true })).verdict, "done");
  assert.deepEqual(project.snapshot(), before);
  assert.equal(project.cli(["redo"]).status, 0);
  assert.deepEqual(project.snapshot(), after);
});

function stampsIn(home) {
  const stores = join(home, "workspaces");
  const script = `import json, sqlite3, sys
print(json.dumps(list(sqlite3.connect(sys.argv[1]).execute("SELECT folder, name, stamp FROM tree ORDER BY 1, 2"))))`;
  return JSON.parse(
    execFileSync("python3", ["-c", script, join(stores, readdirSync(stores)[0], "history.db")]),
  );
}

test("native and wasm processes give every kind of path the same stamp", async (t) => {
  const project = scratch(t, { plain: "a\n", "中文/deep/empty": "", old: "b\n" });
  utimesSync(project.at("old"), 1.000001, 86_400.999999);
  if (process.platform !== "win32") symlinkSync("plain", project.at("link"));
  // A stamp is trusted, and so stored, only once it is a little old.
  await sleep(2100);
  const other = { home: `${project.home}-wasm` };
  await project.host(other).workspace.capture();
  assert.equal(project.cli(["run", "--", process.execPath, "-e", ""]).status, 0);
  const stamps = stampsIn(project.home);
  assert.deepEqual(stamps, stampsIn(other.home));
  assert.ok(stamps.length > 5 && stamps.every(([, , stamp]) => stamp > 0));
});
