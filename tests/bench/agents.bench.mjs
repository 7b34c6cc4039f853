// What recording adds to a shell call of the real agents, and what one `turnback hook` process costs.
import { spawnSync } from "node:child_process";
import { appendFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { AGENTS, CLI, setUpAgent } from "../hosts/agents/driver/index.mjs";
import { Table } from "./table.mjs";
import { median, race } from "./timing.mjs";
import { projectTree, shadowGit } from "./trees.mjs";

const TARGETS = new Map([
  [5000, 2],
  [50_000, 10],
]);
const WARM_UP = 10;
const CALLS = 60;
/** Below this, a difference between two agents' calls is noise, so no ratio is taken from less. */
const RESOLUTION_MS = 0.5;

/** Gives a function that has the agent make one shell call, and resolves when the model gets its result. */
async function holdInOneTurn({ agent, model, start }) {
  let asked;
  const nextRequest = () => new Promise((resolve) => (asked = resolve));
  const waitForStep = () => new Promise((answer) => asked(answer));
  const first = nextRequest();
  const session = await start();
  const ended = session.prompt(model.script(Array(WARM_UP + CALLS + 1).fill(waitForStep)));
  let answer = await first;
  return {
    async call(command) {
      const request = nextRequest();
      answer(agent.shell(command));
      answer = await request;
      model.requests.length = 0;
    },
    finish() {
      answer();
      return ended;
    },
  };
}

async function withShadowGit(t, name, options, { env }) {
  const setup = await setUpAgent(t, name, { ...options, install: false });
  const command = `export GIT_DIR='${env.GIT_DIR}' GIT_WORK_TREE='${env.GIT_WORK_TREE}'; git add -A && git write-tree >/dev/null`;
  const [folder, file] = name === "codex" ? [".codex", "hooks.json"] : [".claude", "settings.json"];
  mkdirSync(join(setup.home, folder), { recursive: true });
  const hooks = { PostToolUse: [{ hooks: [{ type: "command", command }] }] };
  writeFileSync(join(setup.home, folder, file), JSON.stringify({ hooks }));
  await setup.agent.approveHooks();
  return setup;
}

/** Three copies of the agent take turns call by call. Each call's cost is set against the bare agent's. */
async function addedToShellCall(name, { root, paths }, git, store) {
  const cleanUps = [];
  const t = { after: (cleanUp) => cleanUps.push(cleanUp) };
  const options = { project: root, git: false };
  const recorded = await setUpAgent(t, name, { ...options, env: { TURNBACK_HOME: store } });
  const sessions = {
    bare: await holdInOneTurn(await setUpAgent(t, name, { ...options, install: false })),
    ours: await holdInOneTurn(recorded),
    git: await holdInOneTurn(await withShadowGit(t, name, options, git)),
  };
  const order = Object.keys(sessions);
  const rounds = [];
  for (let round = 0; round < WARM_UP + CALLS; round++) {
    const times = {};
    for (const key of order) {
      const start = performance.now();
      await sessions[key].call(`echo '// ${key} ${round}' >> '${paths.at(-1)}'`);
      times[key] = performance.now() - start;
    }
    order.push(order.shift());
    if (round >= WARM_UP) rounds.push(times);
  }
  for (const session of Object.values(sessions)) await session.finish();
  const { added } = recorded
    .log()
    .at(-1)
    .files.find(({ path }) => path === paths.at(-1));
  for (const cleanUp of cleanUps) await cleanUp();
  if (added !== WARM_UP + CALLS) throw new Error(`${added} of ${WARM_UP + CALLS} calls were recorded.`);
  const addedBy = (key) => Math.max(RESOLUTION_MS, median(rounds.map((times) => times[key] - times.bare)));
  return { ours: addedBy("ours"), peers: { "shadow git": addedBy("git") } };
}

function hookSender(root, store) {
  return (hook_event_name, fields, ...flags) => {
    const input = JSON.stringify({ hook_event_name, session_id: "bench", cwd: root, ...fields });
    const { stderr } = spawnSync(process.execPath, [CLI, "hook", "codex", ...flags], {
      input,
      env: { TURNBACK_HOME: store },
    });
    if (stderr.length) throw new Error(String(stderr));
  };
}

async function hookAlone(send, { root, paths }, git) {
  let serial = 0;
  const change = () => appendFileSync(join(root, paths.at(-1)), `// ${++serial}\n`);
  const endOf = (tool_name, tool_input) => ({
    prepare() {
      send("PreToolUse", { tool_name, tool_input, tool_use_id: `k${serial + 1}` });
      change();
    },
    run: () => send("PostToolUse", { tool_name, tool_input, tool_use_id: `k${serial}` }),
  });
  return race({
    shell: endOf("Bash", { command: "true" }),
    file: endOf("Write", { file_path: paths.at(-1), content: "" }),
    git: { prepare: change, run: git.checkpoint },
    node: () => spawnSync(process.execPath, ["-e", ""], { env: {} }),
  });
}

const calls = new Table("Time added to a shell call, as `turnback install` sets it up (median)");
const hooks = new Table("One `turnback hook` process, as with --no-mcp (minimum)");
for (const [count, target] of TARGETS) {
  const tree = projectTree(count);
  const changed = join(tree.root, tree.paths.at(-1));
  const original = readFileSync(changed);
  const scratch = mkdtempSync(join(tmpdir(), "turnback-bench-"));
  const store = join(scratch, "store");
  const files = `${count.toLocaleString("en")} files`;
  try {
    const git = shadowGit(tree.root, join(scratch, "git"));
    git.checkpoint();
    const send = hookSender(tree.root, store);
    send("UserPromptSubmit", { prompt: "Capture the tree" });
    const alone = await hookAlone(send, tree, git);
    send("Stop");
    const peers = { "shadow git": alone.git.min };
    hooks.versus(`end of a shell call, ${files}`, { ours: alone.shell.min, peers });
    hooks.versus(`end of a file tool, ${files}`, { ours: alone.file.min, peers });
    hooks.under("an empty Node process", { ours: alone.node.min });
    for (const name of AGENTS) {
      calls.versus(`${name}, ${files}`, { ...(await addedToShellCall(name, tree, git, store)), target });
    }
  } finally {
    writeFileSync(changed, original);
    rmSync(scratch, { recursive: true, force: true });
  }
}
calls.print();
hooks.print();
