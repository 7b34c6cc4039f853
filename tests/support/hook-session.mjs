import { spawnSync } from "node:child_process";
import { startLineProcess } from "./line-process.mjs";
import { BINARY } from "./scratch.mjs";

/** A session of Claude Code's, as its hooks report it. The tools really run. */
export function hookSession(project, { id = "s", agent = "claude-code" } = {}) {
  let [prompts, calls] = [0, 0];
  const session = {
    cwd: project.root,
    /** Gives the hook's answer. */
    send(hook_event_name, fields) {
      const payload = { hook_event_name, session_id: id, prompt_id: `${id}${prompts}`, cwd: session.cwd };
      const env = { ...project.env, CLAUDE_PROJECT_DIR: project.root };
      const { stdout } = project.cli(["hook", agent], {
        input: JSON.stringify({ ...payload, ...fields }),
        env,
      });
      return JSON.parse(stdout || "{}");
    },
    /** Gives what the model is told. */
    prompt(prompt) {
      prompts++;
      return session.send("UserPromptSubmit", { prompt }).hookSpecificOutput?.additionalContext;
    },
    call(tool_name, tool_input, effect) {
      const call = { tool_name, tool_input, tool_use_id: `${id}-call-${++calls}` };
      session.send("PreToolUse", call);
      effect();
      session.send("PostToolUse", call);
    },
    shell: (command) =>
      session.call("Bash", { command }, () =>
        spawnSync("/bin/sh", ["-c", command], { cwd: session.cwd, env: project.env }),
      ),
    turn(prompt, ...commands) {
      session.prompt(prompt);
      for (const command of commands) session.shell(command);
      session.send("Stop");
    },
  };
  return session;
}

/** `turnback mcp`, as an agent starts it in `cwd`. */
export async function startServer({ root, env, closeAfterwards }, args = [], cwd = root) {
  const server = closeAfterwards(startLineProcess(BINARY, ["mcp", ...args], { cwd, env }));
  const clientInfo = { name: "test", version: "0" };
  await server.request("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo });
  return server;
}
