import { homedir } from "node:os";
import { join, resolve } from "node:path";

const HOMES = {
  dsh: ["DSH_HOME", ".dsh"],
  "claude-code": ["CLAUDE_CONFIG_DIR", ".claude"],
  codex: ["CODEX_HOME", ".codex"],
} as const;

/** Where an agent keeps its settings and logs. */
export function agentHome(agent: keyof typeof HOMES, env = process.env): string {
  const [variable, name] = HOMES[agent];
  return resolve(env[variable] || join(homedir(), name));
}
