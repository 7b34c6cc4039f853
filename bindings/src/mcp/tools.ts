import type { CallToolResult, Tool } from "@modelcontextprotocol/server";
import type { Workspace } from "../workspace.js";

/** A tool that the model is offered. What `call` throws reaches the model as the tool's error. */
export interface McpTool {
  definition: Tool;
  call(workspace: Workspace, args: Record<string, unknown>): Promise<CallToolResult>;
}

export const TOOLS: McpTool[] = [];
