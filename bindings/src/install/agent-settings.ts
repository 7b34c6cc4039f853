import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { AgentName } from "../agents/names.js";
import { agentHome } from "./agent-home.js";
import { json } from "./json-format.js";
import { SettingsFile } from "./settings-file.js";
import { toml } from "./toml-format.js";

export interface AgentSettings {
  hooks: SettingsFile;
  servers: SettingsFile;
  /** The key of the table of MCP servers. */
  serversKey: string;
}

/** The user's own settings, which hold in every project. */
export function readAgentSettings(agent: AgentName, env: NodeJS.ProcessEnv): AgentSettings {
  const folder = agentHome(agent, env);
  if (agent === "codex") {
    return {
      hooks: new SettingsFile(join(folder, "hooks.json"), json),
      servers: new SettingsFile(join(folder, "config.toml"), toml),
      serversKey: "mcp_servers",
    };
  }
  return {
    hooks: new SettingsFile(join(folder, "settings.json"), json),
    servers: new SettingsFile(resolve(env.CLAUDE_CONFIG_DIR || homedir(), ".claude.json"), json),
    serversKey: "mcpServers",
  };
}
