import type { Command } from "commander";
import { runHook } from "../../agents/hook-process.js";

export function addHook(program: Command): void {
  program
    .command("hook")
    .description("record one hook payload from stdin; agents call this")
    .usage("claude-code|codex [--standby]")
    .addHelpText("after", "\nWith --standby, it records only if the MCP server does not.")
    // Commander's usage errors would exit with 2, which blocks the agent.
    .allowUnknownOption()
    .allowExcessArguments()
    .action((_, command: Command) => runHook(command.args));
}
