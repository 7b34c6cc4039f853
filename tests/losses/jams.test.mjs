// One bad file, folder or store stops nothing else.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { copyFileSync, existsSync, readFileSync, renameSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { BINARY } from "../support/scratch.mjs";
import { filesOf } from "../support/turns.mjs";
import { LINUX_ONLY, lines, projectWith, reasonsOf } from "./project.mjs";

const NOBODY = 65534;
const databaseOf = (project) => project.storeFiles().find((file) => file.endsWith("history.db"));
const works = (...command) => spawnSync(command[0], command.slice(1)).status === 0;

test("a folder that may not be written is an obstacle, and stops nothing else", (t) => {
  const project = projectWith(t, { a: "old\n", "gen/old": "old\n" });
  // Root may write anywhere, and another user may not be able to read this checkout.
  const user = process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  const program = join(project.folder, "turnback");
  copyFileSync(BINARY, program);
  if (user.uid) project.shell(`chown -R ${NOBODY}:${NOBODY} ..`);
  const cli = (...args) =>
    spawnSync(program, args, { cwd: project.root, env: project.env, encoding: "utf8", ...user });
  cli("run", "--", "sh", "-c", "echo agent > a; echo new > gen/new; rm gen/old");
  project.shell("chmod 555 gen");
  assert.deepEqual(reasonsOf(JSON.parse(cli("undo", "--json").stdout)), [
    "gen/new unwritable",
    "gen/old unwritable",
  ]);
  assert.equal(cli("undo", "--partial").status, 0);
  assert.equal(project.read("a"), "old\n");
  assert.equal(cli("run", "--", "touch", "next").stderr, "");
  project.shell("chmod 755 gen");
  assert.equal(cli("undo", "1").status, 0);
  assert.deepEqual(["gen/old", "gen/new"].map(project.read), ["old\n", undefined]);
});

test("with a damaged store a command still runs, and a repair keeps what can be read", (t) => {
  const project = projectWith(t, { a: "old\n" });
  project.run("echo new > a");
  project.cli(["gc"]);
  const { size } = statSync(databaseOf(project));
  project.run("head -c 2000000 /dev/urandom > large");
  truncateSync(databaseOf(project), size + 8192);
  assert.match(project.run("touch ran").stderr, /doctor --repair/);
  assert.ok(existsSync(project.at("ran")));
  assert.match(project.cli(["doctor"]).stdout, /doctor --repair/);
  project.cli(["doctor", "--repair"]);
  assert.ok(project.storeFiles().some((file) => file.includes("damaged")));
  assert.equal(project.run("touch next").stderr, "");
  assert.equal(project.undo("1").verdict, "done");
  assert.equal(project.read("a"), "old\n");
  assert.match(project.cli(["doctor"]).stdout, /sound/);
});

test("on a full disk the history can be read, and a write names the cause", LINUX_ONLY, (t) => {
  const project = projectWith(t);
  const mount = `mkdir -p "$TURNBACK_HOME"; mount -t tmpfs -o size=4m tmpfs "$TURNBACK_HOME"`;
  const inNamespace = (script) =>
    spawnSync("unshare", ["-rm", "sh", "-c", script, BINARY], {
      cwd: project.root,
      env: project.env,
      encoding: "utf8",
    });
  if (inNamespace(mount).status !== 0) return t.skip("It needs a mount namespace");
  const { stdout, stderr } = inNamespace(`${mount}; "$0" run -m precious -- sh -c 'echo 1 > a'
    cat /dev/zero > "$TURNBACK_HOME/fill" 2> /dev/null; "$0" undo; "$0" log; "$0" diff 1`);
  assert.match(stderr, /disk.*full/);
  assert.match(stdout, /precious[\s\S]*\+1/);
});

test("a very deep folder stops no later recording", LINUX_ONLY, (t) => {
  const project = projectWith(t, { a: "old\n" });
  project.closeAfterwards({ close: () => project.shell("rm -rf d") });
  project.cli([
    "run",
    "--",
    "python3",
    "-c",
    'import os\nfor _ in range(2020): os.mkdir("d"); os.chdir("d")',
  ]);
  project.run("echo new > a");
  assert.equal(project.undo().verdict, "done");
  assert.equal(project.read("a"), "old\n");
});

test("a pipe in place of an agent's log hangs no hook", (t) => {
  const project = projectWith(t, { a: "old\n" });
  project.shell("mkfifo ../log.jsonl");
  const call = { tool_name: "Bash", tool_use_id: "1", tool_input: { command: "make" } };
  for (const [event, fields] of [["UserPromptSubmit", { prompt: "go" }], ["PreToolUse", call], ["Stop"]]) {
    if (event === "Stop") project.write({ a: "new\n" });
    const payload = {
      session_id: "s",
      cwd: project.root,
      transcript_path: project.at("../log.jsonl"),
      hook_event_name: event,
      ...fields,
    };
    const env = { ...project.env, CLAUDE_PROJECT_DIR: project.root };
    assert.equal(
      project.cli(["hook", "claude-code"], {
        input: JSON.stringify(payload),
        env,
        timeout: 60_000,
        killSignal: "SIGKILL",
      }).status,
      0,
    );
  }
  assert.deepEqual(project.log().map(filesOf), [["modified a"]]);
});

test("reading waits for no writer", async (t) => {
  const project = projectWith(t, { a: "old\n" });
  project.commitAll();
  project.run("echo new > a");
  project.shell("git commit -qam agent");
  await project.start(
    `import sqlite3; db = sqlite3.connect(${JSON.stringify(databaseOf(project))}); db.execute("begin immediate")`,
  );
  assert.deepEqual(project.log().map(filesOf), [["modified a"]]);
  assert.match(project.cli(["diff", "1"]).stdout, /\+new/);
  const { review } = project.host();
  assert.equal((await review.changes({ scope: { kind: "turn", turn: 1 } })).files, 1);
  assert.equal((await review.undo({ scope: { kind: "turn", turn: 1 }, dryRun: true })).verdict, "done");
});

test("the memory of a restore and of the pending view does not grow with the turns", LINUX_ONLY, (t) => {
  const project = projectWith(t, { data: lines(100_000, "a line of a data file, padded to some length:") });
  const peak = (...args) =>
    Number(
      project.python(`import resource, subprocess
subprocess.run(${JSON.stringify([BINARY, ...args])}, check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> 10)`),
    );
  const peaks = [];
  for (let turn = 1; turn <= 45; turn++) {
    project.run(`sed -i ${turn * 20}s/.*/agent/ data`);
    project.shell(`sed -i ${turn * 20 + 10}s/.*/hand/ data`);
    if (turn === 15 || turn === 45)
      peaks.push([peak("restore", "1", "--dry-run"), peak("diff", "--pending")]);
  }
  t.diagnostic(`peak MiB: ${peaks.join(" then ")}`);
  // Each turn's two versions take 10 MiB.
  for (const view of [0, 1]) assert.ok(peaks[1][view] - peaks[0][view] < 60, `${peaks}`);
});

test("the note to the agent spells every name as it is", async (t) => {
  const names = ["हिन्दी.txt", "ที่นี่.txt", "cafe\u0301.txt"];
  const project = projectWith(t);
  const host = project.host();
  await host.undo(
    await host.shellTurn(() =>
      project.write(Object.fromEntries([...names, "a\nb"].map((name) => [name, name]))),
    ),
  );
  const note = await host.beginTurn("one", "next");
  for (const name of [...names, "a\\nb"]) assert.ok(note.includes(`- "${name}"`), note);
});

test("restored files are on the disk before they take their names", LINUX_ONLY, (t) => {
  if (!works("strace", "-o", "/dev/null", "true")) return t.skip("It needs strace");
  const project = projectWith(t, { a: "old\n" });
  project.run("echo new > a");
  const trace = join(project.folder, "trace");
  spawnSync("strace", ["-fy", "-o", trace, "-e", "trace=/sync|rename", BINARY, "undo"], {
    cwd: project.root,
    env: project.env,
  });
  assert.match(readFileSync(trace, "utf8"), /sync\w*\(\d+<[^>]*\/project\/[\s\S]*rename.*\/a"/);
});

test("the total cap spares a fresh store whose folder is away", (t) => {
  const project = projectWith(t, { data: randomBytes(2 << 20), "../other/b": "" });
  project.cli(["config", "totalMiB", "1"]);
  project.run("echo 1 > a");
  renameSync(project.root, project.at("../away"));
  project.run("echo 1 > b", { cwd: project.at("../other") });
  renameSync(project.at("../away"), project.root);
  assert.deepEqual(project.log().map(filesOf), [["created a"]]);
});
