import type { Stats } from "node:fs";
import type { Sight, State, UncapturedReason } from "../../generated/engine.js";
import { type Disk, isDenied } from "../disk/disk.js";
import { identityOf, stampOf, trustedStamp, UNLISTED, UNTRUSTED } from "../disk/stamp.js";
import { engine } from "../engine/engine.js";
import { hasCode } from "../errors.js";
import type { Entry } from "../store/tree.js";
import { hashOf } from "../store/versions.js";

export const ABSENT: State = { kind: "absent" };

export const modeOf = (stats: Stats): number => stats.mode & 0o7777;

export interface Inspection extends Entry {
  bytes?: Buffer;
}

/** A hidden folder's own timestamps change all the time, and mean nothing. */
export function stampOfOther(stats: Stats): number {
  return stats.isDirectory() ? identityOf(stats) : stampOf(stats);
}

/** Reads one path. A folder comes back unlisted. `named` captures it even if it is out of view. */
export function inspect(
  disk: Disk,
  path: string,
  stats: Stats,
  sight: Sight,
  named = false,
  scratch?: Buffer,
): Inspection {
  const ignored = sight !== "visible";
  const hidden = (): Inspection => ({
    stamp: stampOfOther(stats),
    state: { kind: "hidden", identity: identityOf(stats) },
    ignored,
  });
  const handling = engine().handling(stats.mode, stats.size, sight, named);
  const uncaptured = (reason: UncapturedReason): Inspection => ({
    stamp: stampOf(stats),
    state: { kind: "uncaptured", reason },
    ignored,
  });

  if (handling === "hide") return hidden();
  if (handling === "folder")
    return { stamp: UNLISTED, state: { kind: "folder", mode: modeOf(stats) }, ignored };
  if (handling === "tooLarge" || handling === "special") return uncaptured(handling);
  const stamp = trustedStamp(stats, Date.now());
  try {
    if (stats.isSymbolicLink())
      return { stamp, state: { kind: "link", target: disk.readLink(path) }, ignored };
    const bytes = disk.read(path, stats.size, scratch);
    if (handling === "sample" && !engine().keepsIgnored(bytes)) return hidden();
    return { stamp, state: { kind: "file", hash: hashOf(bytes), mode: modeOf(stats) }, ignored, bytes };
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOTDIR")) return { stamp: UNTRUSTED, state: ABSENT, ignored };
    if (!isDenied(error) && !hasCode(error, "ELOOP", "EISDIR", "EINVAL")) throw error;
    return handling === "sample" ? hidden() : uncaptured("unreadable");
  }
}

export function isSameState(one: Entry["state"], other: Entry["state"]): boolean {
  const fields = Object.entries(one);
  return fields.every(([field, value]) => other[field as keyof typeof other] === value);
}
