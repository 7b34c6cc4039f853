import { spawnSync } from "node:child_process";
import { resolve } from "node:path";
import { type AgentName, SERVER_NAME } from "../agents/names.js";
import { messageOf } from "../errors.js";
import { defaultHome } from "../store/location.js";
import { type AgentSettings, readAgentSettings } from "./agent-settings.js";
import { HOW_TO_APPROVE, needsApproval } from "./codex-approval.js";
import { eventsOf } from "./hook-handlers.js";
import type { InstallOptions } from "./install.js";
import { commandLine } from "./launch.js";
import { type PlacedHook, placedHooks } from "./placed-hooks.js";
import { valueAt } from "./settings-file.js";

export interface Wiring {
  /** The settings hold some of Turnback's hooks. */
  installed: boolean;
  /** Why the agent's work would not be recorded, each with its remedy. */
  problems: string[];
}

/** Whether an agent's settings lead to a Turnback that starts and uses this store. */
export function checkAgent(agent: AgentName, options: Pick<InstallOptions, "home" | "env"> = {}): Wiring {
  const { home = defaultHome(), env = process.env } = options;
  try {
    const settings = readAgentSettings(agent, env);
    const hooks = placedHooks(settings.hooks, agent);
    if (hooks.length === 0) return { installed: false, problems: [] };
    const reinstall = (problem: string): string => `${problem} Run \`turnback install ${agent}\`.`;
    const problems = [
      ...brokenHooks(agent, hooks, resolve(home)).map(reinstall),
      ...(hooks.some(({ handler }) => handler.type === "mcp_tool")
        ? brokenServer(settings).map(reinstall)
        : []),
      ...switchedOff(agent, settings),
    ];
    return { installed: true, problems };
  } catch (error) {
    return { installed: false, problems: [messageOf(error)] };
  }
}

function brokenHooks(agent: AgentName, hooks: PlacedHook[], home: string): string[] {
  const hears = (event: string): boolean => hooks.some((hook) => hook.event === event && !hook.matcher);
  const missing = eventsOf(agent).filter((event) => !hears(event));
  if (missing.length > 0) return [`These hooks are missing or narrowed by a matcher: ${missing.join(", ")}.`];
  const command = hooks.map(({ handler }) => handler.command).find((line) => typeof line === "string");
  if (!command) return ["The command hooks are missing."];
  const [setsHome] = commandLine({ program: "\0", args: [], env: { TURNBACK_HOME: home } }).split(/(& )?'\0/);
  if (!command.startsWith(setsHome ?? "")) return [`The hooks record into another store than ${home}.`];
  // The hook runs as the agent would run it, on an event that records nothing.
  const shell = process.platform === "win32" ? "powershell.exe" : true;
  const input = JSON.stringify({ hook_event_name: "Doctor" });
  const { status, stdout, stderr } = spawnSync(command, { shell, input, encoding: "utf8", timeout: 20_000 });
  const reason =
    stderr?.split("\n").find((line) => /error|not found|turnback/i.test(line)) ?? `exit status ${status}`;
  return status === 0 && !stdout ? [] : [`The hook command fails (${reason.trim()}).`];
}

function brokenServer({ servers, serversKey }: AgentSettings): string[] {
  const server = valueAt(servers.value, serversKey, SERVER_NAME) as
    | { command?: string; args?: string[]; env?: Record<string, string> }
    | undefined;
  if (!server?.command) return [`The MCP server is missing from ${servers.path}.`];
  const input = `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "ping" })}\n`;
  const env = { ...process.env, ...server.env };
  const { status } = spawnSync(server.command, server.args ?? [], { env, input, timeout: 20_000 });
  return status === 0 ? [] : ["The MCP server does not start."];
}

function switchedOff(agent: AgentName, settings: AgentSettings): string[] {
  const { hooks, servers } = settings;
  const disabledHere = valueAt(servers.value, "projects", process.cwd(), "disabledMcpServers");
  const problems =
    agent === "codex"
      ? [
          valueAt(servers.value, "features", "hooks") === false &&
            `features.hooks is false in ${servers.path}.`,
          valueAt(servers.value, "mcp_servers", SERVER_NAME, "enabled") === false &&
            `The MCP server is disabled in ${servers.path}.`,
          needsApproval(settings) && HOW_TO_APPROVE,
        ]
      : [
          hooks.value.disableAllHooks === true && `disableAllHooks is set in ${hooks.path}.`,
          Array.isArray(disabledHere) &&
            disabledHere.includes(SERVER_NAME) &&
            "The MCP server is disabled in this project. Enable it with /mcp.",
        ];
  return problems.filter((problem) => problem !== false);
}
