import type { Command } from "commander";

export function addMcp(program: Command): void {
  program
    .command("mcp")
    .description("run the MCP server on stdio; agents start this")
    .action(async () => (await import("../../mcp/server.js")).serveMcp());
}
