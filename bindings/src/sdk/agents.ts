/** Wiring agents to the recorder. */
import { join, resolve } from "node:path";
import type { AgentCheck, AgentInfo, Installed, Launch, SetupOptions } from "../../generated/engine.js";
import { ask } from "../engine/engine.js";
import { defaultHome } from "./home.js";

export type { AgentCheck as Wiring, Installed, Launch };

export type AgentName =
  "claude-code" | "codex" | "gemini" | "opencode" | "copilot" | "qwen" | "pi" | "kimi" | "cursor";

export interface InstallOptions {
  /** How the agent starts the command line. This package's native program, by default. */
  launch?: Launch;
  /** Where the stores are. */
  home?: string;
  /** With `false`, no MCP server is registered. */
  mcp?: boolean;
  /** Where the variables that move an agent's folder, such as `CODEX_HOME`, are looked up. */
  env?: NodeJS.ProcessEnv;
}

type Places = Pick<InstallOptions, "home" | "env">;

const places = ({ home = defaultHome(), env }: Places): SetupOptions => ({ home: resolve(home), env });

function ownLaunch(): Launch {
  const name = process.platform === "win32" ? "turnback.exe" : "turnback";
  return { program: join(__dirname, "bin", `${process.platform}-${process.arch}`, name) };
}

/** Every agent that Turnback can record, and whether it is on this machine. */
export function findAgents(options: Pick<InstallOptions, "env"> = {}): (AgentInfo & { name: AgentName })[] {
  return ask("findAgents", places(options));
}

/** If a settings file cannot be changed safely, it throws and writes nothing. */
export function installAgent(agent: AgentName, options: InstallOptions = {}): Installed {
  const { launch = ownLaunch(), mcp = true } = options;
  return ask("installAgent", { agent, options: places(options), launch, mcp });
}

/** Takes out what `installAgent` put in. Gives the settings files that were written. */
export function uninstallAgent(agent: AgentName, options: Pick<InstallOptions, "env"> = {}): string[] {
  return ask("uninstallAgent", { agent, options: places(options) });
}

/** Whether an agent's settings lead to a Turnback that starts and uses this store. */
export function checkAgent(agent: AgentName, options: Places = {}): AgentCheck {
  return ask("checkAgent", { agent, options: places(options) });
}
