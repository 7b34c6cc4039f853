export const AGENT_TITLES = { "claude-code": "Claude Code", codex: "Codex" };
export type AgentName = keyof typeof AGENT_TITLES;
export const AGENT_NAMES = Object.keys(AGENT_TITLES) as AgentName[];

/** The MCP server's name in the agents' settings. */
export const SERVER_NAME = "turnback";
/** The unlisted tool that `mcp_tool` hooks call, with the fields of a payload as its arguments. */
export const hookToolOf = (agent: AgentName): string => `${agent}-hook`;

export const MAX_PAYLOAD_MIB = 64;
