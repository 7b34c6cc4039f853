import type { AgentName } from "turnback/host";
import { commands, window } from "vscode";
import type { Backend } from "../backend.js";
import { t } from "../strings/index.js";
import { tell, withoutLinks } from "../wording.js";

const TITLES: Record<AgentName, string> = { "claude-code": "Claude Code", codex: "Codex" };

export async function connectAgent(backend: Backend, agent: AgentName): Promise<void> {
  const { needsApproval, problems } = await backend.connectAgent(agent);
  // This ticks off the walkthrough's step.
  await commands.executeCommand("setContext", "turnback.connected", true);
  if (problems.length === 0) return tell(t.editor.connected(TITLES[agent]));
  const isOnlyApproval = needsApproval && problems.length === 1;
  void window.showWarningMessage(isOnlyApproval ? t.editor.needsApproval : withoutLinks(problems.join(" ")));
}

export async function disconnectAgent(backend: Backend): Promise<void> {
  const items = Object.entries(TITLES).map(([agent, label]) => ({ label, agent: agent as AgentName }));
  const chosen = await window.showQuickPick(items, { placeHolder: t.editor.pickAgent });
  if (!chosen) return;
  await backend.disconnectAgent(chosen.agent);
  tell(t.editor.disconnected(chosen.label));
}
