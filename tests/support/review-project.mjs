import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath, pathToFileURL } from "node:url";
import { openWorkspace } from "turnback/host";

export const CLI = fileURLToPath(new URL("../../bindings/bin/turnback.js", import.meta.url));

/** A real folder with a history, worked on by a make-believe agent. `scope.after` removes it. */
export function createProject(scope, files = {}) {
  const base = realpathSync(mkdtempSync(join(tmpdir(), "turnback-browser-")));
  const [root, home] = [join(base, "corner-shop"), join(base, "home")];
  mkdirSync(root);
  const options = { cwd: root, env: { ...process.env, TURNBACK_HOME: home }, encoding: "utf8" };
  const read = (path) => (existsSync(join(root, path)) ? readFileSync(join(root, path), "utf8") : undefined);

  /** Each value is the new contents, `undefined` to delete, or a function of the present text. */
  function write(changes) {
    for (const [path, change] of Object.entries(changes)) {
      const contents = typeof change === "function" ? change(read(path) ?? "") : change;
      mkdirSync(dirname(join(root, path)), { recursive: true });
      if (contents === undefined) rmSync(join(root, path));
      else writeFileSync(join(root, path), contents);
    }
  }

  write(files);
  const workspace = openWorkspace(root, { home, exact: true });
  const record = (action, at) => workspace.record({ agent: "claude-code", session: "s1", action }, at);
  const servers = [];
  let calls = 0;

  async function stop(server) {
    if (server.kill()) await once(server, "exit");
  }
  scope.after(async () => {
    await Promise.all(servers.map(stop));
    await workspace.close();
    rmSync(base, { recursive: true });
  });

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

  return {
    root,
    workspace,
    read,
    write,
    record,
    call,
    async turn(prompt, change) {
      await record({ kind: "turnStart", prompt });
      await call(change);
      await record({ kind: "turnEnd" });
    },
    /** Runs `turnback review`, and gives the address it prints. */
    async review(...args) {
      const server = spawn(process.execPath, [CLI, "review", ...args], {
        ...options,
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
      const file = join(base, "export.html");
      const output = execFileSync(process.execPath, [CLI, "export", ...args, "-o", file], options);
      return { output, html: readFileSync(file, "utf8"), url: pathToFileURL(file).href };
    },
  };
}

export const numbered = (count) =>
  Array.from({ length: count }, (_, index) => `line ${index + 1}\n`).join("");
