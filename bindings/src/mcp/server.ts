import { type CallToolResult, ProtocolError, ProtocolErrorCode, Server } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { version } from "../../../package.json";
import { HookHandler } from "../agents/hook-handler.js";
import { AGENT_NAMES, hookToolOf, MAX_PAYLOAD_MIB, SERVER_NAME } from "../agents/names.js";
import { messageOf } from "../errors.js";
import { findRoot } from "../root.js";
import { TOOLS } from "./tools.js";

const textResult = (text: string): CallToolResult => ({ content: [{ type: "text", text }] });

/** Serves on stdio until the agent lets go. It is also the recorder that `mcp_tool` hooks call. */
export async function serveMcp(): Promise<void> {
  const hooks = new HookHandler("server");
  // The low-level server, because the high-level one lists every tool that can be called.
  const server = new Server({ name: SERVER_NAME, version }, { capabilities: { tools: {} } });
  server.setRequestHandler("tools/list", () => ({ tools: TOOLS.map(({ definition }) => definition) }));
  server.setRequestHandler("tools/call", async ({ params: { name, arguments: args = {}, _meta } }) => {
    const agent = AGENT_NAMES.find((candidate) => hookToolOf(candidate) === name);
    if (agent) {
      return textResult(
        await hooks.handle(agent, Buffer.from(JSON.stringify({ ...args, thread_id: _meta?.threadId }))),
      );
    }
    const tool = TOOLS.find(({ definition }) => definition.name === name);
    if (!tool) throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no tool named ${name}.`);
    try {
      return await tool.call(await hooks.workspaces.at(hooks.latestRoot ?? findRoot(process.cwd())), args);
    } catch (error) {
      return { ...textResult(messageOf(error)), isError: true };
    }
  });

  const report = (error: unknown): void => console.error(`turnback mcp: ${messageOf(error)}`);
  server.onerror = report;
  // Codex does not restart a server that dies.
  process.on("uncaughtException", report);
  const stopped = new Promise<void>((stop) => {
    server.onclose = stop;
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, stop);
  });
  await server.connect(
    new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize: MAX_PAYLOAD_MIB << 20 }),
  );
  await stopped;
  await server.close();
  await hooks.close();
}
