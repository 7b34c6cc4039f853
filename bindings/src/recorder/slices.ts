import { setImmediate } from "node:timers/promises";

const SLICE_MS = 8;

/** Lets long synchronous work hand the event loop back to its host every few milliseconds. */
export class Slices {
  private since = performance.now();

  get isDue(): boolean {
    return performance.now() - this.since > SLICE_MS;
  }

  async pause(): Promise<void> {
    await setImmediate();
    this.since = performance.now();
  }
}
