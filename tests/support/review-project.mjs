import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { openWorkspace } from "turnback/host";
import { CLI, scratch } from "./scratch.mjs";

async function stop(server) {
  if (server.kill()) await once(server, "exit");
}

/** A scratch project that a make-believe agent works on, and that can be reviewed and exported. */
export function createProject(scope, files) {
  const servers = [];
  // Before the scratch folder's own clean-up.
  scope.after(() => Promise.all([...servers.map(stop), workspace.close()]));
  const project = scratch(scope, files);
  const { root, home, env, read } = project;
  const workspace = openWorkspace(root, { home, exact: true });
  let calls = 0;

  /** Each value is the new contents, `undefined` to delete, or a function of the present text. */
  function write(changes) {
    for (const [path, change] of Object.entries(changes)) {
      const contents = typeof change === "function" ? change(read(path) ?? "") : change;
      if (contents === undefined) rmSync(project.at(path));
      else project.write({ [path]: contents });
    }
  }

  /** What one session of an agent does. */
  function as(agent, session) {
    const record = (action, at) => workspace.record({ agent, session, action }, at);

    /** `change` is what `write` takes, or a function that does the work. Gives the call's key. */
    async function call(change, { tool = "Bash", finish = true } = {}) {
      const named = tool !== "Bash";
      const call = {
        key: `call-${++calls}`,
        tool,
        reach: named ? "named" : "anywhere",
        paths: named ? Object.keys(change) : [],
      };
      await record({ kind: "callStart", call });
      if (typeof change === "function") change();
      else write(change);
      if (finish) await record({ kind: "callEnd", call });
      return call.key;
    }

    async function turn(prompt, change) {
      await record({ kind: "turnStart", prompt });
      await call(change);
      await record({ kind: "turnEnd" });
    }
    return { record, call, turn };
  }

  return {
    root,
    env,
    workspace,
    read,
    /** Waits for another process to write the file, and gives its text. */
    async written(path) {
      for (const deadline = Date.now() + 15_000; !read(path) && Date.now() < deadline; ) await sleep(20);
      return read(path);
    },
    write,
    as,
    ...as("claude-code", "s1"),
    /** Runs `turnback review`, and gives the address it prints. */
    async review(...args) {
      const server = spawn(process.execPath, [CLI, "review", ...args], {
        cwd: root,
        env,
        stdio: ["ignore", "pipe", "inherit"],
      });
      servers.push(server);
      for await (const line of createInterface(server.stdout)) {
        if (line.includes("http://")) return { url: line.trim(), stop: () => stop(server) };
      }
      throw new Error("turnback review printed no address.");
    },
    /** Runs `turnback export`. */
    export(...args) {
      const file = join(project.folder, "export.html");
      const { status, stdout: output, stderr } = project.cli(["export", ...args, "-o", file]);
      if (status !== 0) throw new Error(stderr);
      return { output, html: readFileSync(file, "utf8"), url: pathToFileURL(file).href };
    },
  };
}

/** Asks as the page at this address would. */
export async function post(url, path, request) {
  const authorization = `Bearer ${new URLSearchParams(new URL(url).hash.slice(1)).get("token")}`;
  const options = { method: "POST", headers: { authorization }, body: JSON.stringify(request) };
  const response = await fetch(new URL(path, url), options);
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

export const numbered = (count) =>
  Array.from({ length: count }, (_, index) => `line ${index + 1}\n`).join("");
