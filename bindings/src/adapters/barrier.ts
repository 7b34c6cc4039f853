import { closeSync, type FSWatcher, openSync, unlinkSync, watch, writeSync } from "node:fs";
import { join } from "node:path";

const TIMEOUT_MS = 250;

/**
 * Raises an inotify event of our own. Once it arrives, so has every earlier event of this process.
 * Its file has no name, so nothing else can touch it and a crash leaves nothing behind.
 */
export class Barrier {
  private signal: { file: number; watcher: FSWatcher } | undefined;
  private arrived = (): void => {};

  constructor(private readonly folder: string) {}

  private open(): number {
    const path = join(this.folder, `barrier-${process.pid}-${Math.random()}`);
    const file = openSync(path, "wx", 0o600);
    try {
      unlinkSync(path);
      const watcher = watch(`/proc/self/fd/${file}`, { persistent: false }, () => this.arrived());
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
      const settle = (passed: boolean): void => {
        clearTimeout(timer);
        // An event that is only late must not be taken for the next one.
        if (!passed) this.close();
        resolve(passed);
      };
      const timer = setTimeout(settle, TIMEOUT_MS, false);
      this.arrived = () => settle(true);
      try {
        writeSync(this.signal?.file ?? this.open(), "x", 0);
      } catch {
        settle(false);
      }
    });
  }

  close(): void {
    this.signal?.watcher.close();
    if (this.signal) closeSync(this.signal.file);
    this.signal = undefined;
  }
}
