/** The agent's history tools, as commands. */
import type { Command } from "commander";
import { HISTORY_TOOLS } from "../../history/tools.js";
import { positiveInteger, withHistory } from "../context.js";
import { plain, print } from "../terminal.js";

/** `usage` lists the arguments that are given by position; the tool's others become options. */
const COMMANDS: Record<string, [usage: string, summary: string, ...positional: string[]]> = {
  timeline_versions: ["timeline [path]", "list a file's versions, or all that a turn touched", "path"],
  diff_versions: ["compare <path> <from> [to]", "diff two versions of a file", "path", "from", "to"],
  read_version: ["read <path> <version>", "print a version of a file", "path", "sha256"],
  search_versions: [
    "search <query> [path] [version]",
    "find lines in all versions, deleted code too",
    "query",
    "path",
    "sha256",
  ],
  check_version: ["check <path> [version]", "list the syntax errors in a version", "path", "sha256"],
  revert_file: [
    "revert <path> <version>",
    "give a file the contents of an earlier version",
    "path",
    "sha256",
  ],
};

export function addVersionCommands(program: Command): void {
  for (const tool of HISTORY_TOOLS) {
    const [usage, summary, ...positional] = COMMANDS[tool.name] ?? [tool.name, tool.description];
    const command = program.command(usage).summary(summary).description(tool.description);
    const options = Object.entries(tool.inputSchema.properties).filter(
      ([name]) => !positional.includes(name),
    );
    const attributes = options.map(([name, { type, description }]) => {
      const flag = `--${name.replaceAll("_", "-")}${type === "boolean" ? "" : ` <${name}>`}`;
      const option = command.createOption(flag, description);
      command.addOption(type === "integer" ? option.argParser(positiveInteger) : option);
      return [name, option.attributeName()] as const;
    });
    command.action(async () => {
      const args = Object.fromEntries([
        ...positional.map((name, index) => [name, command.args[index]]),
        ...attributes.map(([name, attribute]) => [name, command.getOptionValue(attribute)]),
      ]);
      const answer = await withHistory((workspace) =>
        tool.run(workspace, args, { cwd: process.cwd(), byUser: true }),
      );
      print(answer.split("\n").map(plain).join("\n"));
    });
  }
}
