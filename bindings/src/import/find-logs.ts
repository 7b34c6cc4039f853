import { readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { agentHome } from "../install/agent-home.js";

const LOG_NAME = /\.jsonl(\.zstd?)?$/;
/** DSH writes a session's log in a newer format beside the older ones. */
const DSH_NAME = /^session(?:\.v(\d+))?\.jsonl(\.zstd)?$/;

export const AGENT_LOGS = {
  dsh: () => [join(agentHome("dsh"), "sessions")],
  "claude-code": () => [join(agentHome("claude-code"), "projects")],
  codex: () => ["sessions", "archived_sessions"].map((name) => join(agentHome("codex"), name)),
};

export type LoggingAgent = keyof typeof AGENT_LOGS;

function dshRank(name: string): number | undefined {
  const match = DSH_NAME.exec(name);
  return match ? Number(match[1] ?? 0) * 2 + (match[2] ? 1 : 0) : undefined;
}

/** The logs at or under a path. Links to folders below it are not followed. */
export function* logsUnder(path: string, onError: (path: string, error: unknown) => void): Generator<string> {
  try {
    if (!statSync(path).isDirectory()) return yield resolve(path);
    const entries = readdirSync(path, { withFileTypes: true });
    const latest = entries.reduce((rank, { name }) => Math.max(rank, dshRank(name) ?? 0), 0);
    for (const entry of entries) {
      const child = resolve(path, entry.name);
      if (entry.isDirectory()) yield* logsUnder(child, onError);
      else if (LOG_NAME.test(entry.name) && (dshRank(entry.name) ?? latest) === latest) yield child;
    }
  } catch (error) {
    onError(path, error);
  }
}
