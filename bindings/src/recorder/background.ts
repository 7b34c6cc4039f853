import { setImmediate, setTimeout } from "node:timers/promises";
import { Slices } from "./slices.js";

/** A call passes through its host's event loop dozens of times, and each time waits out a slice. */
const SLICE_MS = 0.1;
/** For this long after a call's start or end, the host is busy with it. */
const BUSY_MS = 25;

/** Runs checks one after another, while no one waits. One that has not begun yet stands for any asked later. */
export class Background {
  private last: Promise<void> = Promise.resolve();
  private queued: { thorough: boolean } | undefined;
  private busyUntil = 0;

  /** `check` must not reject. */
  constructor(private readonly check: (thorough: boolean, slices: Slices) => Promise<void>) {}

  ask(thorough: boolean): void {
    if (this.queued) {
      this.queued.thorough ||= thorough;
      return;
    }
    const queued = { thorough };
    this.queued = queued;
    this.last = this.last.then(() => {
      this.queued = undefined;
      return this.check(queued.thorough, new Slices(SLICE_MS, () => this.rest()));
    });
  }

  /** Checks slow to a trickle for a moment, since the agent is waiting for something else. */
  giveWay(): void {
    this.busyUntil = performance.now() + BUSY_MS;
  }

  private rest(): Promise<unknown> {
    return performance.now() < this.busyUntil ? setTimeout(BUSY_MS) : setImmediate();
  }

  /** Resolves once all that was asked so far is done. */
  idle(): Promise<void> {
    return this.last;
  }
}
