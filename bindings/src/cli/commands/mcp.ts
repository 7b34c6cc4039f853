import type { Command } from "commander";
import { keepHeapSmall } from "../memory.js";

export function addMcp(program: Command): void {
  program
    .command("mcp")
    .description("run the MCP server on stdio; agents start this")
    .action(async () => {
      keepHeapSmall();
      await (await import("../../mcp/server.js")).serveMcp();
    });
}
