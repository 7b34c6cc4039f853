/** Which logs belong to the workspace, and to which of its sessions. */
import { statSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import type { LogHeader } from "../../generated/engine.js";
import type { Disk } from "../disk/disk.js";
import { engine } from "../engine/engine.js";
import { isBroad, isWorkTree } from "../root.js";
import { readAgentLog } from "./read-log.js";

/** Only a damaged row names a longer one, and resolving it would take very long. */
export const MAX_PATH_LENGTH = 4096;

export interface FoundLog {
  path: string;
  header: LogHeader;
  size: number;
  madeAt: number;
}

export interface SessionLog extends FoundLog {
  /** The session that its calls count towards: for a subagent, the one that the user talked to. */
  session: string;
}

/** Nothing if the log has no header, as one that holds no conversation has not. Throws if damage hides it. */
export function examine(path: string): FoundLog | undefined {
  let damage: string | undefined;
  for (const { entries } of readAgentLog(path)) {
    for (const entry of entries) {
      if (entry.kind === "damage") damage ??= entry.problem;
      if (entry.kind !== "header") continue;
      const { size, birthtimeMs, mtimeMs } = statSync(path);
      return { path, header: entry.header, size, madeAt: Math.min(birthtimeMs || Infinity, mtimeMs) };
    }
  }
  if (damage) throw new Error(`it has no readable header: ${damage}`);
  return undefined;
}

/** A folder in a nested repository is another workspace's, and a home folder claims only itself. */
export function isOwnFolder(disk: Disk, cwd: string): boolean {
  if (!isAbsolute(cwd) || cwd.length > MAX_PATH_LENGTH) return false;
  // The child makes a link in last place resolve too.
  const child = disk.locate("child", cwd);
  if (engine().isOutside(child)) return false;
  const folders = engine().ancestors(child);
  return !folders.length || !(isBroad(disk.root) || folders.some((own) => isWorkTree(join(disk.root, own))));
}

/** Sessions before their subagents, and older ones before the forks that repeat their turns. */
export function sessionLogs(logs: FoundLog[], isOwn: (cwd: string) => boolean): SessionLog[] {
  const byId = new Map(logs.map(({ header }) => [header.session, header]));
  const owned = logs.flatMap((log) => {
    const line = new Set([log.header]);
    for (const { parent } of line) line.add(byId.get(parent ?? "") ?? log.header);
    const top = [...line].at(-1) as LogHeader;
    return isOwn(top.cwd) ? [{ ...log, session: top.session, depth: line.size }] : [];
  });
  return owned.sort(
    (one, other) =>
      one.depth - other.depth || +one.header.isFork - +other.header.isFork || one.madeAt - other.madeAt,
  );
}
