/**
 * Questions to a history of 10,000 turns and 100,000 versions, beside git with the same history as commits.
 * Making it takes minutes, so it is kept in the temporary folder. Remove it there to have it made again.
 */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { HISTORY_TOOLS, openWorkspace, why } from "turnback/host";
import { plainGit } from "../support/git.mjs";
import { seeded } from "../support/random.mjs";
import { BINARY } from "../support/scratch.mjs";
import { release } from "./releases.mjs";
import { startRecorder } from "./resident.mjs";
import { Table } from "./table.mjs";
import { race, shellIn } from "./timing.mjs";

const [TURNS, FILES_PER_TURN, LIMIT_MS] = [10_000, 10, 20];
/** One file changes in every turn; the other is like the rest. */
const [HOT, USUAL] = ["rules/no-shadow.js", "rules/no-unused-vars.js"];

const folder = join(tmpdir(), "turnback-bench", "history");
const [root, home, repository] = ["project", "home", "git"].map((name) => join(folder, name));
const random = seeded(5);

/** Replaces the comment at the end of a line, so that the file still parses. */
function changeLine(lines, turn) {
  const place = random.below(lines.length);
  if (lines[place].includes(";"))
    lines[place] = `${lines[place].replace(/ \/\/ turn.*/, "")} // turn ${turn}.`;
  else changeLine(lines, turn);
}

async function makeHistory() {
  cpSync(join(release("eslint", "9.0.0"), "lib"), root, { recursive: true });
  const paths = readdirSync(root, { recursive: true }).filter((path) => path.endsWith(".js") && path !== HOT);
  const texts = new Map(
    [HOT, ...paths].map((path) => [path, readFileSync(join(root, path), "utf8").split("\n")]),
  );
  const others = paths.filter((path) => texts.get(path).some((line) => line.includes(";"))).sort();
  plainGit(folder, ["init", "--bare", "-b", "main", repository]);
  const git = spawn("git", ["-c", "pack.compression=1", "fast-import", "--quiet"], {
    cwd: repository,
    stdio: ["pipe", "inherit", "inherit"],
  });
  async function commit(turn, changed) {
    const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
    const files = changed.map((path) => `M 644 inline ${path}\n${data(texts.get(path).join("\n"))}`);
    const header = `commit refs/heads/main\ncommitter A <a@example.com> ${1e9 + turn} +0000\n${data(`Turn ${turn}`)}`;
    if (!git.stdin.write(header + files.join(""))) await once(git.stdin, "drain");
  }

  const workspace = openWorkspace(root, { home, exact: true });
  const record = (turn, action) =>
    workspace.record({ agent: "bench", session: `session-${turn >> 5}`, action });
  const save = (path) => writeFileSync(join(root, path), texts.get(path).join("\n"));
  await workspace.capture();
  await commit(0, [...texts.keys()]);
  for (let turn = 1; turn <= TURNS; turn++) {
    const picked = new Set([HOT]);
    while (picked.size < FILES_PER_TURN) picked.add(random.pick(others));
    // In the order of a scan: a version that always led its block would be quicker to read.
    const changed = [...picked].sort();
    for (const path of changed) changeLine(texts.get(path), turn);
    const call = { key: `${turn}`, tool: "apply_patch", reach: "named", paths: changed };
    await record(turn, { kind: "turnStart", prompt: `Do step ${turn} of the plan` });
    await record(turn, { kind: "callStart", call });
    changed.forEach(save);
    await record(turn, { kind: "callEnd", call });
    await record(turn, { kind: "turnEnd", immediate: true });
    await commit(turn, changed);
  }
  await workspace.close();
  git.stdin.end();
  await once(git, "exit");
  // Git at its best: deltas by path, and a filter for the paths that each commit changes.
  plainGit(repository, ["repack", "-adF"]);
  plainGit(repository, ["commit-graph", "write", "--reachable", "--changed-paths"]);
}

// Written last, so that a history that is unfinished, or that would now be stored otherwise, is made again.
const stamp = join(folder, "made-from");
const storeCode = ["format-1.sql", "format-2.sql", "versions.rs", "block.rs"].map((name) =>
  readFileSync(new URL(`../../engine/src/store/${name}`, import.meta.url), "utf8"),
);
const recipe = [TURNS, FILES_PER_TURN, makeHistory, storeCode].join();
if (!existsSync(stamp) || readFileSync(stamp, "utf8") !== recipe) {
  rmSync(folder, { recursive: true, force: true });
  await makeHistory();
  writeFileSync(stamp, recipe);
}

const workspace = openWorkspace(root, { home, exact: true });
const server = await startRecorder(root, home);

const sdk = (name, args) => HISTORY_TOOLS.find((tool) => tool.name === name).run(workspace, args);
const mcp = async (name, args) =>
  assert.ok(!(await server.request("tools/call", { name, arguments: args })).isError);
const cli = (...args) =>
  shellIn(root, { PATH: process.env.PATH, TURNBACK_HOME: home })('"$@"', BINARY, ...args);
const git = (...args) =>
  shellIn(repository, { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" })('git "$@"', ...args);

assert.match(await sdk("timeline_versions", { path: HOT }), new RegExp(`^#${TURNS + 1} `, "m"));

const table = new Table("History of 10,000 turns and 100,000 versions (medians)");
const anyNumber = (path) => 1 + random.below(path === HOT ? TURNS : 150);
const anyCommit = () => `main~${random.below(TURNS)}`;

/** Each question is drawn afresh, so that no cache holds the answer. */
async function compare(name, { tool, args, command, peer }) {
  const times = await race({
    sdk: () => sdk(tool, args()),
    mcp: () => mcp(tool, args()),
    cli: () => cli(...command()),
    git: () => git(...peer()),
  });
  table.under(`${name}, SDK`, { ours: times.sdk.median, limit: LIMIT_MS });
  table.under(`${name}, MCP`, { ours: times.mcp.median, limit: LIMIT_MS });
  table.versus(`${name}, MCP`, { ours: times.mcp.median, peers: { git: times.git.median }, target: 2 });
  table.versus(`${name}, CLI`, { ours: times.cli.median, peers: { git: times.git.median }, target: 1 });
}

async function compareSlow(name, contenders) {
  const times = await race(contenders, { rounds: 3 });
  const peers = { git: times.git.median };
  table.versus(`${name}, SDK`, { ours: times.sdk.median, peers, target: 2 });
  table.versus(`${name}, CLI`, { ours: times.cli.median, peers, target: 3 });
}

for (const path of [USUAL, HOT]) {
  const kind = path === HOT ? "10,000 versions" : "usual file";
  const page = () => Math.ceil(anyNumber(path) / 20);
  await compare(`timeline page, ${kind}`, {
    tool: "timeline_versions",
    args: () => ({ path, page: page() }),
    command: () => ["timeline", path, "--page", String(page())],
    peer: () => ["log", "-20", `--skip=${page() * 20 - 20}`, "--numstat", "main", "--", path],
  });
  await compare(`read a version, ${kind}`, {
    tool: "read_version",
    args: () => ({ path, sha256: anyNumber(path) }),
    command: () => ["read", path, String(anyNumber(path))],
    peer: () => ["show", `${anyCommit()}:${path}`],
  });
  await compareSlow(`why, ${kind}`, {
    sdk: () => why(workspace, path),
    cli: () => cli("why", path),
    git: () => git("blame", "main", "--", path),
  });
}

const hashes = (await sdk("timeline_versions", { path: HOT, page: 250 })).match(/(?<=^#\d+ )\w+/gm);
const quick = await race({
  prefix: () => sdk("read_version", { path: HOT, sha256: hashes.pop() }),
  turn: () => sdk("timeline_versions", { turn: anyNumber(HOT) }),
  log: () => workspace.review.log({ limit: 20 }),
  logCli: () => cli("log", "-n", "20"),
  start: () => cli("--version"),
  git: () => git("log", "-20", "--numstat", "main"),
});
table.under("read by hash prefix, 10,000 versions, SDK", { ours: quick.prefix.median, limit: LIMIT_MS });
table.under("timeline of a turn, SDK", { ours: quick.turn.median, limit: LIMIT_MS });
table.under("latest 20 turns of the log, SDK", { ours: quick.log.median, limit: LIMIT_MS });
table.versus("latest 20 turns of the log, CLI", {
  ours: quick.logCli.median,
  peers: { git: quick.git.median },
  target: 1,
});
table.under("the CLI's start alone", { ours: quick.start.median });

async function searchAll() {
  const answers = [];
  for (let cursor; cursor || !answers.length; cursor = answers.at(-1).match(/cursor "(.*)"/)?.[1]) {
    answers.push(await sdk("search_versions", { query: "// turn 77\\.", regex: true, cursor }));
  }
  assert.equal(answers.join("\n").match(/\/\/ turn 77\./g).length, FILES_PER_TURN);
}
await compareSlow("search all history", {
  sdk: searchAll,
  cli: () => cli("search", "// turn 77."),
  git: () => git("log", "--oneline", "-S", "// turn 77.", "main"),
});
// The review loop, with every turn still pending.
const limited = {
  status: () => cli("status"),
  "log --file, usual file": () => cli("log", "-n", "20", "--file", USUAL),
  "log --since": () => cli("log", "-n", "20", "--since", "1 year ago"),
  "log --grep": () => cli("log", "--grep", `step ${anyNumber(HOT)} of`),
  "log --all": () => cli("log", "-n", "20", "--all"),
  "diff of five turns, --stat": () => cli("diff", `${TURNS - 4}..${TURNS}`, "--stat"),
  "keep of five turns": () => cli("keep", `${TURNS - 4}..${TURNS}`),
  "unkeep of five turns": () => cli("unkeep", `${TURNS - 4}..${TURNS}`),
  comment: () => cli("comment", `${USUAL}:${anyNumber(USUAL)}`, "Why?"),
  "list_turns, MCP": () => mcp("list_turns", {}),
};
const scanning = {
  checkpoint: () => cli("checkpoint", "now"),
  "restore --at, dry run": {
    prepare: () => writeFileSync(join(root, "stray"), String(Math.random())),
    run: () => cli("restore", "--at", "now", "--dry-run"),
  },
};
for (const [name, { median }] of Object.entries(await race({ ...limited, ...scanning }))) {
  table.under(name, { ours: median, limit: name in limited ? LIMIT_MS : undefined });
}
const planning = await race({
  plan: () => cli("undo", String(TURNS - 1000 + random.below(20)), "--file", HOT, "--force", "--dry-run"),
});
table.under("planning an undo past 1,000 later edits", { ours: planning.plan.median, limit: 50 });
for (const { id } of await workspace.review.comments({})) await workspace.review.removeComment({ id });
table.print();

await Promise.all([server.close(), workspace.close()]);
