import type { Disk } from "../disk/disk.js";

const POLL_MS = 250;
const MAX_POLLS = (30 * 60_000) / POLL_MS;

/**
 * Watches the paths of a file tool that has been announced but has not ended, as when it waits for
 * permission. A save made meanwhile must be stored before the tool overwrites it.
 */
export class Vigil {
  private readonly timers = new Map<string, NodeJS.Timeout>();

  constructor(
    private readonly disk: Disk,
    private readonly onChange: (paths: string[]) => Promise<unknown>,
  ) {}

  /** Ends the lane's earlier watch, and begins one on these paths, if any. */
  keep(lane: string, paths: string[]): void {
    clearInterval(this.timers.get(lane));
    this.timers.delete(lane);
    if (!paths.length) return;
    let known = this.disk.stamps(paths);
    let polls = 0;
    const poll = async (): Promise<void> => {
      if (++polls === MAX_POLLS) this.keep(lane, []);
      const current = this.disk.stamps(paths);
      if (current === known) return;
      known = current;
      await this.onChange(paths);
    };
    // Whatever fails here fails again at the call's end, which can report it.
    this.timers.set(lane, setInterval(() => poll().catch(() => {}), POLL_MS).unref());
  }

  close(): void {
    for (const lane of this.timers.keys()) this.keep(lane, []);
  }
}
