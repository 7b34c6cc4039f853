import { closeSync, type FSWatcher, openSync, unlinkSync, watch, writeSync } from "node:fs";
import { join } from "node:path";

const TIMEOUT_MS = 250;

/**
 * Raises an inotify event of our own. Once it arrives, so has every earlier event of this process.
 * Its file has no name, so nothing else can touch it and a crash leaves nothing behind.
 */
export class Barrier {
  private signal: { file: number; watcher: FSWatcher } | undefined;
  private waiting: { resolve(passed: boolean): void; timer: NodeJS.Timeout } | undefined;

  constructor(private readonly folder: string) {}

  private open(): number {
    const path = join(this.folder, `barrier-${process.pid}-${Math.random()}`);
    const file = openSync(path, "wx", 0o600);
    try {
      unlinkSync(path);
      const watcher = watch(`/proc/self/fd/${file}`, { persistent: false }, () => this.settle(true));
      this.signal = { file, watcher: watcher.on("error", () => {}) };
      return file;
    } catch (error) {
      closeSync(file);
      throw error;
    }
  }

  /** False if the event could not be raised, or was lost. */
  pass(): Promise<boolean> {
    return new Promise((resolve) => {
      this.waiting = { resolve, timer: setTimeout(() => this.settle(false), TIMEOUT_MS) };
      try {
        writeSync(this.signal?.file ?? this.open(), "x", 0);
      } catch {
        this.settle(false);
      }
    });
  }

  private settle(passed: boolean): void {
    clearTimeout(this.waiting?.timer);
    // An event that is only late must not be taken for the next one.
    if (!passed) this.close();
    this.waiting?.resolve(passed);
    this.waiting = undefined;
  }

  close(): void {
    this.signal?.watcher.close();
    if (this.signal) closeSync(this.signal.file);
    this.signal = undefined;
  }
}
