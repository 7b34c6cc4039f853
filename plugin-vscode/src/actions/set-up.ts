import type { AgentName } from "turnback/host";
import { commands, window } from "vscode";
import type { Backend } from "../backend.js";
import { t } from "../strings/index.js";
import { tell, withoutLinks } from "../wording.js";

const TITLES: Record<AgentName, string> = { "claude-code": "Claude Code", codex: "Codex" };
const AGENTS = Object.keys(TITLES) as AgentName[];

/** For the empty view's buttons and the walkthrough's step. */
const noteConnection = (agent: AgentName, isConnected: boolean) =>
  commands.executeCommand("setContext", `turnback.connected.${agent}`, isConnected);

/** It starts the agents' hooks to see that they work, so it waits until the answer is to be shown. */
export async function checkConnections(backend: Backend): Promise<void> {
  for (const agent of AGENTS) await noteConnection(agent, await backend.isConnected(agent));
}

export async function connectAgent(backend: Backend, agent: AgentName): Promise<void> {
  const { needsApproval, problems } = await backend.connectAgent(agent);
  await noteConnection(agent, problems.length === 0);
  if (problems.length === 0) return tell(t.editor.connected(TITLES[agent]));
  const isOnlyApproval = needsApproval && problems.length === 1;
  void window.showWarningMessage(isOnlyApproval ? t.editor.needsApproval : withoutLinks(problems.join(" ")));
}

export async function disconnectAgent(backend: Backend): Promise<void> {
  const items = AGENTS.map((agent) => ({ label: TITLES[agent], agent }));
  const chosen = await window.showQuickPick(items, { placeHolder: t.editor.pickAgent });
  if (!chosen) return;
  const changed = await backend.disconnectAgent(chosen.agent);
  await noteConnection(chosen.agent, false);
  tell((changed.length ? t.editor.disconnected : t.editor.notConnected)(chosen.label));
}
