// What recording adds to a shell call of the real agents, beside hooks that do nothing and shadow git.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { installAgent } from "turnback/host";
import { AGENTS, ALL_AGENTS, setUpAgent } from "../hosts/agents/driver/index.mjs";
import { BINARY } from "../support/scratch.mjs";
import { Table } from "./table.mjs";
import { median, shellIn } from "./timing.mjs";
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

const checkpointOf = ({ env }) =>
  `export GIT_DIR='${env.GIT_DIR}' GIT_WORK_TREE='${env.GIT_WORK_TREE}'; git add -A && git write-tree >/dev/null`;

async function withShadowGit(t, name, options, git) {
  const setup = await setUpAgent(t, name, { ...options, install: false });
  const command = checkpointOf(git);
  const [folder, file] = name === "codex" ? [".codex", "hooks.json"] : [".claude", "settings.json"];
  mkdirSync(join(setup.home, folder), { recursive: true });
  const hooks = { PostToolUse: [{ hooks: [{ type: "command", command }] }] };
  writeFileSync(join(setup.home, folder, file), JSON.stringify({ hooks }));
  await setup.agent.approveHooks();
  return setup;
}

/** The same wiring, to a server that answers every request at once. */
async function withEmptyHooks(t, name, options) {
  const setup = await setUpAgent(t, name, { ...options, install: false });
  const env = { CLAUDE_CONFIG_DIR: join(setup.home, ".claude"), CODEX_HOME: join(setup.home, ".codex") };
  Object.assign(setup.agent.env, env);
  const launch = {
    program: process.execPath,
    args: [fileURLToPath(new URL("empty-server.mjs", import.meta.url))],
  };
  installAgent(name, { launch, home: setup.store, env });
  await setup.agent.approveHooks();
  return setup;
}

/** The same command hooks, but `place` puts another program where Turnback was. */
async function withProgram(t, name, options, place) {
  const setup = await setUpAgent(t, name, { ...options, install: false });
  const link = join(setup.home, "turnback");
  symlinkSync(BINARY, link);
  setup.turnbackWith({ env: { PATH: setup.home } }, "install", name, "--no-mcp");
  rmSync(link);
  place(link);
  return setup;
}

function rivalsOf(t, name, options, git) {
  const script = `#!/bin/sh\nread -r it; case $it in *PostToolUse*|*AfterTool*) ${checkpointOf(git)};; esac\n`;
  return AGENTS.includes(name)
    ? {
        bare: () => setUpAgent(t, name, { ...options, install: false }),
        empty: () => withEmptyHooks(t, name, options),
        git: () => withShadowGit(t, name, options, git),
      }
    : {
        bare: () => withProgram(t, name, options, (link) => symlinkSync("/bin/true", link)),
        git: () => withProgram(t, name, options, (link) => writeFileSync(link, script, { mode: 0o755 })),
      };
}

/** Copies of the agent take turns call by call. Each call's cost is set against that of the `bare` copy. */
async function addedToShellCall(name, { root, paths }, git, store) {
  const cleanUps = [];
  const t = { after: (cleanUp) => cleanUps.push(cleanUp) };
  const options = { project: root, git: false };
  const recorded = await setUpAgent(t, name, { ...options, env: { TURNBACK_HOME: store } });
  const sessions = { ours: await holdInOneTurn(recorded) };
  for (const [key, setUp] of Object.entries(rivalsOf(t, name, options, git))) {
    sessions[key] = await holdInOneTurn(await setUp());
  }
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
  return Object.fromEntries(order.map((key) => [key, addedBy(key)]));
}

const calls = new Table("Time added to a shell call, as `turnback install` sets it up (median)");
const commandHooks = new Table("Time added to a shell call, beyond hooks that do nothing (median)");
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
    shellIn(tree.root, { TURNBACK_HOME: store })('"$1" run -- /bin/true', BINARY);
    for (const name of AGENTS) {
      const { ours, git: byGit, empty } = await addedToShellCall(name, tree, git, store);
      calls.versus(`${name}, ${files}`, { ours, peers: { "shadow git": byGit }, target });
      calls.under("  by hooks that do nothing", { ours: empty });
      calls.under("  beyond those", { ours: ours - empty, limit: 2 });
    }
    for (const name of ALL_AGENTS.filter((name) => !AGENTS.includes(name))) {
      const { ours, git: byGit } = await addedToShellCall(name, tree, git, store);
      commandHooks.versus(`${name}, ${files}`, { ours, peers: { "shadow git": byGit }, target });
    }
  } finally {
    writeFileSync(changed, original);
    rmSync(scratch, { recursive: true, force: true });
  }
}
calls.print();
commandHooks.print();
