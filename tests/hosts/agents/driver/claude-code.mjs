import { join } from "node:path";
import { startLineProcess } from "../../../support/line-process.mjs";
import { claudeProgram } from "./binaries.mjs";

/** The real Claude Code, with its settings in the sandbox's home. */
export function claudeCode({ project, env: base }, model) {
  const program = claudeProgram();
  const env = {
    ...base,
    ANTHROPIC_BASE_URL: model.url,
    ANTHROPIC_API_KEY: "dummy",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_AUTOUPDATER: "1",
    DISABLE_TELEMETRY: "1",
    DISABLE_ERROR_REPORTING: "1",
  };
  return {
    name: "claude-code",
    program,
    env,
    shell: (command, more) => ({ tool: "Bash", input: { command, description: "Run it", ...more } }),
    write: (path, content) => ({ tool: "Write", input: { file_path: join(project, path), content } }),
    edit: (path, old_string, new_string) => ({
      tool: "Edit",
      input: { file_path: join(project, path), old_string, new_string },
    }),
    mcp: (tool, input) => ({ tool: `mcp__turnback__${tool}`, input }),
    subagent: (prompt) => ({
      tool: "Agent",
      input: { description: "Help", prompt, subagent_type: "general-purpose" },
    }),
    approveHooks: async () => {},

    /** `ask` answers each permission prompt with true or false; without it, nothing prompts. */
    async start({ resume, fork, ask, cwd = project, flags = [] } = {}) {
      const args = [
        ...["-p", "--verbose", "--input-format", "stream-json", "--output-format", "stream-json"],
        ...(resume ? ["--resume", resume] : []),
        ...(fork ? ["--resume", fork, "--fork-session"] : []),
        ...flags,
        ...(ask
          ? ["--permission-mode", "default", "--permission-prompt-tool", "stdio"]
          : ["--permission-mode", "acceptEdits", "--allowedTools", "Bash", "mcp__turnback"]),
      ];
      const child = startLineProcess(program, args, { cwd, env }, async ({ request, request_id }) => {
        if (request?.subtype !== "can_use_tool") return;
        const response = (await ask(request))
          ? { behavior: "allow", updatedInput: request.input }
          : { behavior: "deny", message: "The user said no." };
        child.send({ type: "control_response", response: { subtype: "success", request_id, response } });
      });
      const turnEnd = () => child.next(({ type }) => type === "result");
      return {
        messages: child.messages,
        id: () => child.messages.find((message) => message.session_id).session_id,
        turnEnd,
        prompt(content) {
          child.send({ type: "user", message: { role: "user", content } });
          return turnEnd();
        },
        interrupt: () =>
          child.send({ type: "control_request", request_id: "stop", request: { subtype: "interrupt" } }),
        close: child.close,
      };
    },
  };
}
