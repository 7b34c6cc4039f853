import { startLineProcess } from "../support/line-process.mjs";
import { BINARY } from "../support/scratch.mjs";

/** `turnback mcp`, as Claude Code starts it. `send` gives it one hook's payload. */
export async function startRecorder(root, home) {
  const server = startLineProcess(BINARY, ["mcp"], {
    cwd: root,
    env: { PATH: process.env.PATH, TURNBACK_HOME: home },
  });
  const clientInfo = { name: "bench", version: "1" };
  await server.request("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo });
  async function send(hook_event_name, fields) {
    const payload = { hook_event_name, session_id: "bench", cwd: root, ...fields };
    const { content } = await server.request("tools/call", { name: "claude-code-hook", arguments: payload });
    if (content[0].text) throw new Error(content[0].text);
  }
  return { ...server, send };
}
