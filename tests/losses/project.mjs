import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "../support/scratch.mjs";

export const LINUX_ONLY = { skip: process.platform !== "linux" && "It needs Linux" };

export const lines = (count, word = "line") =>
  Array.from({ length: count }, (_, index) => `${word} ${index + 1}\n`).join("");

const GIT = {
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "dev",
  GIT_AUTHOR_EMAIL: "dev@example.invalid",
  GIT_COMMITTER_NAME: "dev",
  GIT_COMMITTER_EMAIL: "dev@example.invalid",
};

/** A scratch project with a shell, and programs that keep running. */
export function projectWith(t, files) {
  const project = scratch(t, files);
  Object.assign(project.env, GIT);
  const options = { cwd: project.root, env: project.env };
  const shell = (script) => execFileSync("/bin/sh", ["-ec", script], { ...options, encoding: "utf8" });
  return {
    ...project,
    shell,
    commitAll: () =>
      shell("git init -q; git add -A; GIT_COMMITTER_DATE=2020-01-01T00:00:00Z git commit -qm base"),
    /** A turn with a shell call for each script. */
    async turn(host, ...scripts) {
      await host.beginTurn("one", "a prompt");
      for (const script of scripts) {
        const end = await host.beginCall("one", { kind: "shell" });
        shell(script);
        await end();
      }
      return (await host.endTurn("one")).turn;
    },
    python: (code) => execFileSync("python3", ["-c", code], { ...options, encoding: "utf8" }).trim(),
    /** Runs the code, and waits there. `stop` lets it end by itself, and `kill` does not. */
    async start(code) {
      const child = spawn(
        "python3",
        ["-c", `${code}\nimport sys; print(flush=True); sys.stdin.read()`],
        options,
      );
      const exited = once(child, "exit");
      const kill = () => Promise.all([exited, child.kill("SIGKILL")]);
      project.closeAfterwards({ close: kill });
      await once(child.stdout, "data");
      return { pid: child.pid, kill, stop: () => Promise.all([exited, child.stdin.end()]) };
    },
    /** The outcome of `turnback undo`. */
    undo: (...args) => JSON.parse(project.cli(["undo", "--json", ...args]).stdout),
    /** Every file of the stores. */
    storeFiles: () =>
      readdirSync(project.home, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => join(entry.parentPath, entry.name)),
    /** The page, and what the command said. */
    exported(...args) {
      const file = join(project.folder, "export.html");
      const said = project.cli(["export", "-o", file, ...args]).stdout;
      return { page: readFileSync(file, "utf8"), said };
    },
  };
}

export const reasonsOf = ({ obstacles }) => obstacles.map(({ path, reason }) => `${path} ${reason}`);
