import { resolve } from "node:path";
import { type AgentName, SERVER_NAME } from "../agents/names.js";
import { defaultHome } from "../store/location.js";
import { type AgentSettings, readAgentSettings } from "./agent-settings.js";
import { needsApproval } from "./codex-approval.js";
import { handlersFor, isOurs } from "./hook-handlers.js";
import { type Launch, ownLaunch } from "./launch.js";
import { isTable, type SettingsFile, type Table, valueAt } from "./settings-file.js";

export interface InstallOptions {
  /** How the agent starts the CLI. This package's, on the running Node, by default. */
  launch?: Launch;
  /** Where the stores are. */
  home?: string;
  /** With `false`, no MCP server is registered and every event starts a process. */
  mcp?: boolean;
  /** Where `CLAUDE_CONFIG_DIR` and `CODEX_HOME` are looked up. */
  env?: NodeJS.ProcessEnv;
}

export interface Installed {
  /** The settings files that were written. */
  changed: string[];
  /** The agent skips the hooks until the user approves them in it. */
  needsApproval: boolean;
}

/** Wires an agent to the recorder. If a settings file cannot be changed safely, it throws and writes nothing. */
export function installAgent(agent: AgentName, options: InstallOptions = {}): Installed {
  const { launch: given = ownLaunch(), home = defaultHome(), mcp = true, env = process.env } = options;
  // Agents drop or lack the user's environment.
  const launch = { ...given, env: { TURNBACK_HOME: resolve(home), ...given.env } };
  const expanded = [launch.program, ...launch.args, ...Object.values(launch.env)].find((word) =>
    /\$\{\w+(:-.*)?\}/.test(word),
  );
  if (expanded) throw new Error(`The agent would read part of this path as a variable: ${expanded}`);

  const settings = readAgentSettings(agent, env);
  setHooks(settings.hooks, agent, handlersFor(agent, launch, mcp));
  setServer(settings, mcp ? launch : undefined);
  // The server first, so that no hook names one that is missing.
  const changed = save([settings.servers, settings.hooks]);
  return { changed, needsApproval: agent === "codex" && needsApproval(settings) };
}

/** Takes out what `installAgent` put in. Gives the files that were written. */
export function uninstallAgent(
  agent: AgentName,
  { env = process.env }: Pick<InstallOptions, "env"> = {},
): string[] {
  const settings = readAgentSettings(agent, env);
  setHooks(settings.hooks, agent, new Map());
  setServer(settings, undefined);
  return save([settings.hooks, settings.servers]);
}

function save(files: SettingsFile[]): string[] {
  const writes = files.map((file) => file.prepare());
  for (const write of writes) write?.();
  return files.filter((_, index) => writes[index]).map(({ path }) => path);
}

function setServer({ servers, serversKey }: AgentSettings, launch: Launch | undefined): void {
  servers.editTable(serversKey, (table) => {
    const existing = table[SERVER_NAME];
    if (!launch) {
      delete table[SERVER_NAME];
      return;
    }
    // The user may have added a timeout, or approved some tools.
    const theirs = isTable(existing) ? existing : {};
    table[SERVER_NAME] = {
      ...theirs,
      command: launch.program,
      args: [...launch.args, "mcp"],
      env: launch.env,
    };
  });
}

function setHooks(file: SettingsFile, agent: AgentName, handlers: Map<string, Table[]>): void {
  file.editTable("hooks", (events) => {
    for (const event of new Set([...Object.keys(events), ...handlers.keys()])) {
      const groups = events[event] ?? [];
      if (!Array.isArray(groups) && !handlers.has(event)) continue;
      if (!Array.isArray(groups)) throw new Error(`In ${file.path}, "hooks.${event}" is not a list.`);
      const merged = mergeGroups(groups, agent, handlers.get(event) ?? []);
      if (merged.length > 0) events[event] = merged;
      else if (groups.length > 0) delete events[event];
    }
  });
}

/** Ours go where they were, or last: Codex knows the hooks that the user approved by their position. */
function mergeGroups(groups: unknown[], agent: AgentName, ours: Table[]): unknown[] {
  let unplaced = ours;
  const emptied = new Set<unknown>();
  const merged = groups.map((group) => {
    const hooks = valueAt(group, "hooks");
    if (!Array.isArray(hooks) || !hooks.some((handler) => isOurs(handler, agent))) return group;
    const first = hooks.findIndex((handler) => isOurs(handler, agent));
    const kept = hooks.filter((handler) => !isOurs(handler, agent)).toSpliced(first, 0, ...unplaced);
    unplaced = [];
    const changed = { ...(group as Table), hooks: kept };
    if (kept.length === 0) emptied.add(changed);
    return changed;
  });
  if (unplaced.length > 0) merged.push({ hooks: unplaced });
  const holdsPlace = (index: number): boolean =>
    agent === "codex" && merged.slice(index).some((group) => !emptied.has(group));
  return merged.filter((group, index) => !emptied.has(group) || holdsPlace(index));
}
