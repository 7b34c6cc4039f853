import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/**
 * Drives an agent that is started afresh for each prompt.
 * `describe` gives its `program`, `args(prompt, resumes)`, `env`, `settings` by path, and tool calls.
 */
export const printMode =
  (name, describe) =>
  ({ project, home, env: base }, model) => {
    const at = (path) => join(project, path);
    const { program, args, env: own, settings = {}, ...calls } = describe({ url: model.url, at });
    const env = { ...base, TMPDIR: join(home, "tmp"), ...own };
    mkdirSync(env.TMPDIR, { recursive: true });
    for (const [path, content] of Object.entries(settings)) {
      mkdirSync(dirname(join(home, path)), { recursive: true });
      writeFileSync(join(home, path), typeof content === "string" ? content : JSON.stringify(content));
    }

    async function start({ resume, cwd = project } = {}) {
      const messages = [];
      let [resumes, child, ended] = [Boolean(resume)];
      // As a terminal does, to the whole process group that this test started.
      const signal = (signal) =>
        child?.exitCode === null && !child.signalCode && process.kill(-child.pid, signal);
      return {
        messages,
        id: () => "latest",
        prompt(text) {
          const stdio = ["ignore", "pipe", "pipe"];
          child = spawn(program, args(text, resumes), {
            cwd,
            env: { ...env, PWD: cwd },
            stdio,
            detached: true,
          });
          for (const stream of [child.stdout, child.stderr])
            stream.on("data", (it) => messages.push(`${it}`));
          resumes = true;
          ended = once(child, "exit").then(([status]) => status);
          return ended;
        },
        interrupt: () => signal("SIGINT"),
        async close() {
          signal("SIGKILL");
          await ended;
        },
      };
    }
    return { name, program, env, ...calls, approveHooks: async () => {}, start };
  };
