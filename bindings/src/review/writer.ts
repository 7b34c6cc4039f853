import type { State, Write } from "../../generated/engine.js";
import type { Disk } from "../disk/disk.js";
import { childOf, parentOf } from "../disk/paths.js";
import { engine } from "../engine/engine.js";
import { hasCode, messageOf } from "../errors.js";
import { sleepSync } from "../processes.js";
import { ABSENT, inspect, isSameState, modeOf } from "../recorder/inspect.js";
import { limits } from "../recorder/limits.js";
import type { Versions } from "../store/versions.js";

/** Windows refuses to replace a file that a scanner or indexer has open, usually only for a moment. */
const ATTEMPTS = process.platform === "win32" ? 20 : 1;

function persistently(action: () => void): void {
  for (let attempt = 1; ; attempt++) {
    try {
      action();
      return;
    } catch (error) {
      if (attempt === ATTEMPTS || !hasCode(error, "EPERM", "EBUSY", "EACCES")) throw error;
      sleepSync(50);
    }
  }
}

/** Runs one step of a write, and names the file if it fails. */
export function writing(path: string, step: () => void): void {
  try {
    step();
  } catch (cause) {
    // Node ends its messages with the call and the temporary file's name, which help nobody.
    throw new Error(`Could not write ${path}: ${messageOf(cause).replace(/, \w+ '.*/s, "")}`, { cause });
  }
}

/** Changes single paths atomically, and only if they hold what is expected. */
export class Writer {
  constructor(
    private readonly disk: Disk,
    private readonly versions: Versions,
  ) {}

  /** The nearest folder above the path that is reached through no link. */
  private nearestFolder(path: string): { folder: string; isParent: boolean } {
    const above = engine().ancestors(path).reverse();
    let folder = parentOf(above[0] ?? path) || (engine().isOutside(path) ? "/." : "");
    for (const next of above) {
      if (!this.disk.stat(next)?.isDirectory()) return { folder, isParent: false };
      folder = next;
    }
    return { folder, isParent: true };
  }

  /** A name on the same file system as the path, for its next content. */
  temporaryFor(path: string, suffix: string): string {
    return childOf(this.nearestFolder(path).folder, limits().temporaryPrefix + suffix);
  }

  /** Folders match whatever their mode; with `byContent`, so do files. */
  holds(path: string, expected: State, byContent = false): boolean {
    if (!this.nearestFolder(path).isParent) return false;
    const stats = this.disk.stat(path);
    if (expected.kind === "folder") return stats?.isDirectory() === true;
    const { state } = stats ? inspect(this.disk, path, stats, "visible", true) : { state: ABSENT };
    return isSameState(
      byContent && stats && expected.kind === "file" ? { ...expected, mode: modeOf(stats) } : expected,
      state,
    );
  }

  /** Writes the next content beside its place. */
  stage({ path, after }: Write, temporary: string): void {
    const { disk } = this;
    if (after.kind === "link") disk.makeLink(after.target, temporary);
    if (after.kind !== "file") return;
    const bytes = this.versions.read(after.hash);
    if (!bytes) throw new Error("its stored version is damaged");
    disk.fs.writeFileSync(disk.native(temporary), bytes, { flag: "wx", mode: 0o600 });
    this.keepOwner(path, temporary);
    disk.fs.chmodSync(disk.native(temporary), after.mode);
  }

  /** Run as root, as in many containers, an undo must not take the user's files from them. */
  private keepOwner(path: string, made: string): void {
    if (process.geteuid?.() !== 0) return;
    const owner = (made !== path && this.disk.stat(path)) || this.disk.stat(this.nearestFolder(path).folder);
    if (owner?.uid) this.disk.fs.lchownSync(this.disk.native(made), owner.uid, owner.gid);
  }

  /** Puts a staged write in place. Between the check and the rename there is a race that no system call closes. */
  commit({ path, before, after }: Write, temporary: string): void {
    const { fs } = this.disk;
    const native = this.disk.native(path);
    if (after.kind === "absent") {
      persistently(() => (before.kind === "folder" ? fs.rmdirSync(native) : fs.unlinkSync(native)));
    } else if (after.kind !== "folder") {
      persistently(() => fs.renameSync(this.disk.native(temporary), native));
    } else if (before.kind !== "folder") {
      fs.mkdirSync(native, { mode: after.mode | 0o700 });
      this.keepOwner(path, path);
    }
  }

  /** A read-only folder that is itself to change must first let its files be written. */
  openFolder({ path, before }: Write): void {
    if (before.kind === "folder" && (before.mode & 0o700) !== 0o700 && this.holds(path, before))
      this.disk.fs.chmodSync(this.disk.native(path), before.mode | 0o700);
  }

  /** Folders get their modes last, since a read-only one takes no files. */
  finishFolder({ path, after }: Write): void {
    if (after.kind === "folder" && this.holds(path, after))
      this.disk.fs.chmodSync(this.disk.native(path), after.mode);
  }

  discard(temporary: string): void {
    if (this.disk.stat(temporary)) this.disk.fs.unlinkSync(this.disk.native(temporary));
  }
}
