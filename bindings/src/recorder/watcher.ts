import { type FSWatcher, readFileSync, type Stats, statfsSync, watch } from "node:fs";
import { type Disk, isDenied, spellName } from "../disk/disk.js";
import { childOf, isUnderAny, nameOf, parentOf } from "../disk/paths.js";
import { identityOf } from "../disk/stamp.js";
import { hasCode } from "../errors.js";
import { Barrier } from "./barrier.js";
import { IGNORE_FILE } from "./ignore.js";

/** Where barriers never arrive, as in some sandboxes, each call would wait for one in vain. */
const MAX_LOST_BARRIERS = 3;
/** ext, XFS, Btrfs, tmpfs, overlay, ZFS, F2FS and bcachefs. Others can change without an event. */
const LOCAL_FILE_SYSTEMS = [
  0xef53, 0x58465342, 0x9123683e, 0x01021994, 0x794c7630, 0x2fc12fc1, 0xf2f52010, 0xca451a4e,
];

/** Counted for the whole process, since all its watchers share one queue. */
let events = 0;

/**
 * Says which paths to look at, so that a call costs as much as it changed. It is only a hint: whenever it
 * cannot vouch for having seen everything, `drain` gives nothing and the caller scans.
 */
export class Watcher {
  private readonly watches = new Map<string, FSWatcher>();
  /** A write through another name of these files raises no event here. */
  private readonly hardLinked = new Set<string>();
  private dirty = new Set<string>();
  private eventsAtDrain = events;
  private lostBarriers = 0;
  private isExhausted = false;
  /** The root's identity when a scan last put a watch on every folder. */
  private primedFor: number | undefined;

  /** Only inotify is known to deliver all of a process's events in one order, which the barrier needs. */
  static start(disk: Disk, storeFolder: string): Watcher | undefined {
    try {
      if (process.platform !== "linux" || !LOCAL_FILE_SYSTEMS.includes(statfsSync(disk.root).type))
        return undefined;
      const queueLength = Number(readFileSync("/proc/sys/fs/inotify/max_queued_events", "utf8"));
      return new Watcher(disk, new Barrier(storeFolder), queueLength / 2);
    } catch {
      return undefined;
    }
  }

  private constructor(
    private readonly disk: Disk,
    private readonly barrier: Barrier,
    /** The kernel drops events unannounced once its queue is full, so a burst near that is distrusted. */
    private readonly maxEvents: number,
  ) {}

  /** Call it before reading the folder, so that no change falls between the two. */
  watch(folder: string): void {
    if (this.isExhausted || this.watches.has(folder)) return;
    try {
      const options = { persistent: false, encoding: "buffer" } as const;
      const watcher = watch(this.disk.native(folder), options, (_, name) => {
        if (++events - this.eventsAtDrain < this.maxEvents)
          this.dirty.add(name ? childOf(folder, spellName(name)) : folder);
      });
      this.watches.set(
        folder,
        watcher.on("error", () => this.giveUp()),
      );
    } catch (error) {
      if (!isDenied(error) && !hasCode(error, "ENOENT", "ENOTDIR")) this.giveUp();
    }
  }

  noteLinks(path: string, stats: Stats): void {
    if (stats.nlink > 1 && stats.isFile()) this.hardLinked.add(path);
    else this.hardLinked.delete(path);
  }

  /** Out of watches: hand back the ones we hold, since the user's other programs need them too. */
  private giveUp(): void {
    this.isExhausted = true;
    this.unwatchAll();
  }

  private unwatchAll(): void {
    for (const watcher of this.watches.values()) watcher.close();
    this.watches.clear();
    this.primedFor = undefined;
  }

  private rootIdentity(): number | undefined {
    const stats = this.disk.statIfAllowed("");
    return stats ? identityOf(stats) : undefined;
  }

  /** A scan of the whole tree has finished. */
  prime(): void {
    if (!this.isExhausted) this.primedFor = this.rootIdentity();
  }

  /** What was drained could not be recorded, or folders came into view unwatched. */
  distrust(): void {
    this.primedFor = undefined;
  }

  /** Where to scan for everything that changed before this call. */
  async drain(): Promise<Set<string> | undefined> {
    const isComplete =
      !this.isExhausted && (await this.passBarrier()) && events - this.eventsAtDrain < this.maxEvents;
    const dirty = this.dirty;
    this.dirty = new Set();
    this.eventsAtDrain = events;
    if (!isComplete || this.primedFor === undefined || this.primedFor !== this.rootIdentity()) {
      this.unwatchAll();
      return undefined;
    }
    // A watch follows its folder through a rename and dies with it, so those are set up again.
    const moved = new Set([...dirty].filter((path) => this.watches.has(path)));
    for (const [folder, watcher] of moved.size ? this.watches : []) {
      if (!isUnderAny(folder, moved)) continue;
      watcher.close();
      this.watches.delete(folder);
    }
    // Another process may already have brought folders into view for the new rules.
    for (const path of dirty) if (nameOf(path) === IGNORE_FILE) dirty.add(parentOf(path));
    for (const path of this.hardLinked) dirty.add(path);
    return dirty;
  }

  private async passBarrier(): Promise<boolean> {
    const passed = await this.barrier.pass();
    this.lostBarriers = passed ? 0 : this.lostBarriers + 1;
    if (this.lostBarriers === MAX_LOST_BARRIERS) this.giveUp();
    return passed;
  }

  close(): void {
    this.giveUp();
    this.barrier.close();
  }
}
