import type { CallToolResult, Tool } from "@modelcontextprotocol/server";
import { engine } from "../engine/engine.js";
import { HISTORY_TOOLS } from "../history/tools.js";
import type { Workspace } from "../workspace.js";

/** A tool that the model is offered. What `call` throws reaches the model as the tool's error. */
export interface McpTool {
  definition: Tool;
  call(workspace: Workspace, args: Record<string, unknown>): Promise<CallToolResult>;
}

export const TOOLS: McpTool[] = HISTORY_TOOLS.map(({ name, description, inputSchema, readOnly, run }) => ({
  definition: {
    name,
    description,
    inputSchema,
    // A revert destroys nothing, since what it replaces is stored first.
    annotations: { readOnlyHint: readOnly, destructiveHint: false, openWorldHint: false },
  },
  call: async (workspace, args) => ({
    content: [{ type: "text", text: await run(workspace, args, { cwd: startFolder(workspace) }) }],
  }),
}));

/** Agents start the server in the session's folder, but may have been told to start it elsewhere. */
function startFolder(workspace: Workspace): string | undefined {
  return !engine().isOutside(workspace.locate(process.cwd())) ? process.cwd() : undefined;
}
