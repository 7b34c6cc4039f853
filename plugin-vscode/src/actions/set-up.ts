import type { AgentName } from "turnback/host";
import { commands, window } from "vscode";
import type { Backend } from "../backend.js";
import { t } from "../strings/index.js";
import { tell, withoutLinks } from "../wording.js";

/** Those with a button in the empty view. */
const FEATURED: AgentName[] = ["claude-code", "codex"];

/** For the empty view's buttons and the walkthrough's step. */
const noteConnection = (agent: AgentName, isConnected: boolean) =>
  commands.executeCommand("setContext", `turnback.connected.${agent}`, isConnected);

/** It starts the agents' hooks to see that they work, so it waits until the answer is to be shown. */
export async function checkConnections(backend: Backend): Promise<void> {
  for (const agent of FEATURED) await noteConnection(agent, await backend.isConnected(agent));
}

/** Asks unless it is given. Those that are on this machine come first. */
async function chooseAgent(backend: Backend, given?: AgentName) {
  const agents = (await backend.findAgents()).map((agent) => ({
    ...agent,
    label: agent.title,
    description: agent.present ? undefined : t.editor.notFound,
  }));
  if (given) return agents.find(({ name }) => name === given);
  const sorted = agents.toSorted((one, other) => Number(other.present) - Number(one.present));
  return window.showQuickPick(sorted, { placeHolder: t.editor.pickAgent });
}

export async function connectAgent(backend: Backend, given?: AgentName): Promise<void> {
  const agent = await chooseAgent(backend, given);
  if (!agent) return;
  const { needsApproval, problems } = await backend.connectAgent(agent.name);
  await noteConnection(agent.name, problems.length === 0);
  if (problems.length === 0) return tell(t.editor.connected(agent.title));
  const isOnlyApproval = needsApproval && problems.length === 1;
  void window.showWarningMessage(isOnlyApproval ? t.editor.needsApproval : withoutLinks(problems.join(" ")));
}

export async function disconnectAgent(backend: Backend): Promise<void> {
  const agent = await chooseAgent(backend);
  if (!agent) return;
  const changed = await backend.disconnectAgent(agent.name);
  await noteConnection(agent.name, false);
  tell((changed.length ? t.editor.disconnected : t.editor.notConnected)(agent.title));
}
