import { Argument, type Command } from "commander";
import { AGENT_NAMES, AGENT_TITLES, type AgentName } from "../../agents/names.js";
import { defaultHome } from "../../store/location.js";
import { plain, print } from "../terminal.js";

const agentArgument = (): Argument => new Argument("<agent>").choices(AGENT_NAMES);
const listed = (paths: string[]): string[] => paths.map((path) => `  changed ${plain(path)}`);

async function install(agent: AgentName, { mcp }: { mcp: boolean }): Promise<void> {
  const { checkAgent, installAgent } = await import("../../install/index.js");
  const { changed } = installAgent(agent, { mcp });
  const { problems } = checkAgent(agent);
  const title = AGENT_TITLES[agent];
  print(
    changed.length ? `Installed Turnback in ${title}.` : `Turnback is already installed in ${title}.`,
    ...listed(changed),
    `History is kept in ${plain(defaultHome())}.`,
    ...(problems.length
      ? problems.map(plain)
      : [`Start a new ${title} session, and \`turnback log\` will show its turns.`]),
  );
}

async function uninstall(agent: AgentName): Promise<void> {
  const { uninstallAgent } = await import("../../install/index.js");
  const changed = uninstallAgent(agent);
  const title = AGENT_TITLES[agent];
  if (!changed.length) return print(`Turnback is not installed in ${title}.`);
  print(`Removed Turnback from ${title}.`, ...listed(changed), `History stays in ${plain(defaultHome())}.`);
}

export function addInstall(program: Command): void {
  program
    .command("install")
    .description("record an agent's turns in every project, by adding to its settings")
    .addArgument(agentArgument())
    .option("--no-mcp", "where MCP servers are not allowed: start a process for each event, which is slower")
    .action(install);
  program
    .command("uninstall")
    .description("take Turnback out of an agent's settings; the history stays")
    .addArgument(agentArgument())
    .action(uninstall);
}
