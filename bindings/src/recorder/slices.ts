import { setImmediate } from "node:timers/promises";

/** Lets long synchronous work hand the event loop back to its host every few milliseconds. */
export class Slices {
  private since = performance.now();

  constructor(
    private readonly milliseconds = 8,
    private readonly rest: () => Promise<unknown> = setImmediate,
  ) {}

  get isDue(): boolean {
    return performance.now() - this.since > this.milliseconds;
  }

  async pause(): Promise<void> {
    await this.rest();
    this.since = performance.now();
  }
}
