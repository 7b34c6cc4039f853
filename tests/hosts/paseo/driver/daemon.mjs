/** A stand-in for Paseo's daemon, with the packaged plugin loaded. */
import { fork } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { installedNode, REPOSITORY } from "../../../support/install.mjs";
import { scratch } from "../../../support/scratch.mjs";
import { createAgent } from "./agent.mjs";
import { channel } from "./channel.mjs";
import { compile, hostModules, ID } from "./compile.mjs";

/** Far fewer rows than are asked for, so that every turn takes several pages. */
const PAGE_ROWS = 5;
const MAX_CARD_BYTES = 64 * 1024;

let compiling;

/** From a copy outside the checkout, so that nothing resolves from there. */
function packagedPlugin() {
  compiling ??= (async () => {
    const folder = mkdtempSync(join(tmpdir(), "turnback-paseo-"));
    cpSync(join(REPOSITORY, "dist/turnback-paseo"), folder, { recursive: true });
    return compile(folder).finally(() => rmSync(folder, { recursive: true }));
  })();
  return compiling;
}

function pageOf(agent, { direction, cursor, limit, projection }) {
  if (projection !== "canonical") throw new Error("This host gives canonical rows only.");
  const older = agent.rows.filter(({ seqEnd }) => direction !== "before" || seqEnd < cursor.seq);
  const entries = older.slice(-Math.min(limit, PAGE_ROWS));
  const seq = entries[0]?.seqStart;
  const gap = seq < agent.lostBefore;
  const { epoch } = agent;
  return {
    entries: gap ? [] : entries,
    epoch,
    startCursor: { epoch, seq },
    hasOlder: older.length > entries.length,
    gap,
    staleCursor: false,
    error: null,
  };
}

function append(agent, item) {
  const isValid =
    item.type === "plugin" &&
    item.id &&
    ID.test(item.kind) &&
    Number.isInteger(item.version) &&
    item.version > 0;
  if (!isValid || Buffer.byteLength(JSON.stringify(item.data)) > MAX_CARD_BYTES)
    throw new Error("Invalid plugin row.");
  const known = agent.rows.find((row) => row.item.type === "plugin" && row.item.id === item.id);
  if (known) known.item = item;
  else agent.add(item);
}

/** With `later`, it offers the API of 0.14 and none of the names that that release deprecates. */
export async function startPaseo(t, files, { later = false, providers = {}, execArgv = [] } = {}) {
  let child;
  let call;
  async function stop() {
    await call("stop");
    child.kill();
    await once(child, "exit");
  }
  t.after(stop);
  const project = scratch(t, files);
  const paseoHome = join(project.folder, "paseo");
  const plugin = await packagedPlugin();
  const agents = new Map();
  const snapshotOf = ({ id, provider, cwd, status, workspaceId, persistence }) => ({
    agent: { id, provider, cwd, status, workspaceId, persistence },
  });

  async function start() {
    const env = {
      PATH: process.env.PATH,
      HOME: join(project.folder, "user"),
      PASEO_HOME: paseoHome,
      TURNBACK_HOME: project.home,
    };
    child = fork(new URL("plugin-process.mjs", import.meta.url), {
      execPath: installedNode(),
      execArgv,
      env,
      stdio: ["ignore", "ignore", "pipe", "ipc"],
    });
    child.stderr.on("data", (text) => paseo.logs.push(String(text)));
    call = channel(child, {
      list: () => ({ entries: [...agents.values()].map(snapshotOf), pageInfo: { hasMore: false } }),
      refresh: (id) => (agents.has(id) ? snapshotOf(agents.get(id)) : null),
      refetch: (id, options) => pageOf(agents.get(id), options),
      append: (id, item) => append(agents.get(id), item),
      config: () => ({ config: { providers } }),
    });
    await call("load", plugin.server, hostModules(), later);
  }

  const paseo = {
    ...project,
    paseoHome,
    later,
    providers,
    clientSource: plugin.client,
    logs: [],
    rpc: (name, input = {}) => call("rpc", name, input),
    reload: () => stop().then(start),
    agent(options = {}) {
      const agent = createAgent(project, (name, event) => call("emit", name, event), { later, ...options });
      agent.ask = (method, request = {}) => paseo.rpc("review", { agentId: agent.id, method, request });
      agents.set(agent.id, agent);
      return agent;
    },
  };
  await start();
  return paseo;
}
