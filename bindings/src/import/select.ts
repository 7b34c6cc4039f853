/** Which logs belong to the workspace. */
import { statSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import type { FoundLog } from "../../generated/engine.js";
import type { Disk } from "../disk/disk.js";
import { engine } from "../engine/engine.js";
import { isBroad, isWorkTree } from "../root.js";
import { readAgentLog } from "./read-log.js";

/** Only a damaged row names a longer one, and resolving it would take very long. */
export const MAX_PATH_LENGTH = 4096;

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
