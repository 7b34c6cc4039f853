import { execFile, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { REPOSITORY } from "../../../support/install.mjs";
import { installDsh } from "./install.mjs";
import { startModel } from "./model.mjs";

const run = promisify(execFile);
const { name, version } = JSON.parse(readFileSync(join(REPOSITORY, "plugin-dsh/package.json"), "utf8"));
export const PLUGIN = join(REPOSITORY, "dist", `${name}-${version}.tgz`);

/** Waits until `probe` gives something truthy, and gives that. */
export async function eventually(probe, what = String(probe)) {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await sleep(25)) {
    const found = await probe();
    if (found) return found;
  }
  throw new Error(`Gave up waiting for ${what}`);
}

/** A folder to work in. */
export function projectAt(root, files = {}) {
  const project = {
    root,
    read: (path) => readFileSync(join(root, path), "utf8"),
    write(path, text) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), text);
    },
  };
  mkdirSync(root, { recursive: true });
  for (const [path, text] of Object.entries(files)) project.write(path, text);
  return project;
}

/** The real `dsh web`, with a home of its own, a dummy key and a scripted model. */
export async function createHost() {
  const { node, path, program } = installDsh();
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "turnback-dsh-")));
  const model = await startModel();
  const env = {
    PATH: path,
    HOME: join(folder, "home"),
    TMPDIR: join(folder, "tmp"),
    DSH_HOME: join(folder, "home/.dsh"),
    DSH_TELEMETRY_DISABLED: "1",
    DEEPSEEK_API_KEY: "dummy",
    DEEPSEEK_BASE_URL: model.url,
    TURNBACK_HOME: join(folder, "turnback"),
  };
  for (const made of [env.HOME, env.TMPDIR]) mkdirSync(made);
  let server;

  const host = {
    model,
    folder,
    home: env.TURNBACK_HOME,
    url: "",
    /** All that the host has printed. */
    output: "",
    project: (name, files) => projectAt(join(folder, name), files),

    add: (...plugins) =>
      run(node, [program, "plugin", "--profile", "web", "add", ...plugins, "--offline"], {
        env,
        cwd: folder,
      }),

    /** A restart keeps the port, so that open pages find the host again. */
    async start() {
      const port = host.url ? new URL(host.url).port : "0";
      const from = host.output.length;
      server = spawn(node, [program, "web", "--port", port, "--no-open"], { env, cwd: env.HOME });
      for (const stream of [server.stdout, server.stderr]) stream.on("data", (text) => (host.output += text));
      host.url = await eventually(() => {
        if (server.exitCode !== null) throw new Error(`dsh web stopped:\n${host.output}`);
        return host.output.slice(from).match(/dsh web: (http:\S+)/)?.[1];
      });
    },

    async stop(signal) {
      if (server?.kill(signal)) await once(server, "exit");
    },

    async close() {
      await host.stop();
      model.close();
      rmSync(folder, { recursive: true, force: true });
    },

    post: (channel, method, payload, headers = {}) =>
      fetch(`${host.url}/${channel}/${method}`, {
        method: "POST",
        headers: { "content-type": "application/json", connection: "close", ...headers },
        body: JSON.stringify({ type: "client-request", rpcId: randomUUID(), method, payload }),
      }),

    async api(method, payload, channel = "api") {
      const { result } = await (await host.post(channel, method, payload)).json();
      if (!result.ok) throw new Error(`${method}: ${JSON.stringify(result.error)}`);
      return result.value;
    },

    /** One request to the plugin, as its page sends it. */
    async ask(session, method, request = {}) {
      const [answer] = await host.api("requests", [{ session, method, request }], "turnback");
      if ("error" in answer) throw new Error(answer.error);
      return answer.value;
    },

    async session(project, more = {}) {
      return (await host.api("session.create", { cwd: project.root, ...more })).sessionId;
    },

    /** A session that the page lists under its project. */
    async listedSession(project, more = {}) {
      const { workspace } = await host.api("workspace.create", { path: project.root });
      return (await host.api("session.create", { workspaceId: workspace.workspaceId, ...more })).sessionId;
    },

    command: (agentId, line) => host.api("commands/execute", { args: { agentId, line, images: [] } }),

    async events(sessionId) {
      return (await host.api("session.history", { sessionId })).events.map(({ event }) => event);
    },

    /** Plays one turn, and gives its `turn/end`. `meanwhile` runs once the prompt is sent. */
    async play(sessionId, text, steps, meanwhile) {
      const lastEnd = async () => (await host.events(sessionId)).findLast(({ type }) => type === "turn/end");
      const before = (await lastEnd())?.seq;
      model.script(text, steps);
      await host.api("session.prompt", { sessionId, mode: "queue", content: [{ type: "text", text }] });
      await meanwhile?.();
      return eventually(() => lastEnd().then((end) => end?.seq !== before && end), `the end of "${text}"`);
    },

    /** Runs commands in the repository, as the host's user. */
    shell: (script) => run("sh", ["-ec", script], { env, cwd: REPOSITORY }),

    /** What the CLI prints in a project. */
    async cli(project, ...args) {
      const cli = join(REPOSITORY, "bindings/bin/turnback.js");
      return (await run(node, [cli, ...args], { env, cwd: project.root })).stdout;
    },
  };
  return host;
}
