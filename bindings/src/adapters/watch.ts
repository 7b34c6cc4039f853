import { type FSWatcher, readFileSync, watch } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { WatchAdapter } from "../../generated/engine.js";
import { Barrier } from "./barrier.js";
import { native, spellName } from "./names.js";

/** Counted for the whole process, since all its watchers share one queue. */
let eventCount = 0;

/** inotify, through `fs.watch`. Its events come by the event loop, so the barrier is passed before they are taken. */
export class Watch implements WatchAdapter {
  /** The engine closes its own, unless it traps. */
  static readonly open = new Set<Watch>();
  private readonly barrier: Barrier;
  private readonly watchers = new Map<number, FSWatcher>();
  /** The kernel drops events unannounced once its queue is full, so a burst near that is distrusted. */
  private readonly maxEvents = Number(readFileSync("/proc/sys/fs/inotify/max_queued_events", "utf8")) / 2;
  private events: [watch: number, name: string][] = [];
  private countWhenTaken = eventCount;
  private lastNumber = 0;
  private hasFailed = false;
  /** Nothing until the barrier has been tried. */
  private hasPassed: boolean | undefined;
  private expiry: NodeJS.Immediate | undefined;
  private readonly noteFailure = (): void => {
    this.hasFailed = true;
  };

  constructor(scratch: string) {
    this.barrier = new Barrier(scratch);
    Watch.open.add(this);
  }

  add(folder: string): number {
    const number = ++this.lastNumber;
    const watcher = watch(native(folder), { persistent: false, encoding: "buffer" }, (_, name) => {
      if (++eventCount - this.countWhenTaken < this.maxEvents)
        this.events.push([number, name ? spellName(name) : ""]);
    });
    this.watchers.set(number, watcher.on("error", this.noteFailure));
    return number;
  }

  remove(number: number): void {
    this.watchers.get(number)?.close();
    this.watchers.delete(number);
  }

  async passBarrier(): Promise<void> {
    // Node reads inotify until it is empty, so barriers in a row would keep the host's event loop from turning.
    if (this.expiry) await nextTurn();
    this.hasPassed = await this.barrier.pass();
    // It vouches only for the step that follows at once.
    this.expiry = setImmediate(() => {
      [this.hasPassed, this.expiry] = [undefined, undefined];
    });
  }

  takeEvents(): string | undefined {
    if (this.hasPassed === undefined) return undefined;
    const isComplete = this.hasPassed && !this.hasFailed && eventCount - this.countWhenTaken < this.maxEvents;
    const events = isComplete ? this.events : null;
    [this.events, this.countWhenTaken, this.hasFailed, this.hasPassed] = [[], eventCount, false, undefined];
    return JSON.stringify(events);
  }

  close(): void {
    Watch.open.delete(this);
    for (const number of this.watchers.keys()) this.remove(number);
    this.barrier.close();
  }
}
