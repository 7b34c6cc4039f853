import { getHeapStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

const CHECK_MS = 5;
const MAX_GROWTH_BYTES = 12 << 20;

/**
 * For a command whose allocations are nearly all garbage at once, of which V8 would let much pile up.
 * This holds for the rest of the process, so it is not for the SDK.
 */
export function keepHeapSmall(): void {
  setFlagsFromString("--optimize-for-size --semi-space-growth-factor=1");
}

/** Also collects dead buffers early, of which V8 allows 64 MB. It polls, so it is for commands that never idle. */
export function keepMemoryLow(): void {
  keepHeapSmall();
  setFlagsFromString("--expose-gc");
  // Otherwise a collection returns before the buffers are freed.
  setFlagsFromString("--no-concurrent-array-buffer-sweeping");
  const collect: () => void = runInNewContext("gc");
  const held = (): number => getHeapStatistics().external_memory;
  let least = held();
  setInterval(() => {
    least = Math.min(least, held());
    if (held() - least < MAX_GROWTH_BYTES) return;
    collect();
    least = held();
  }, CHECK_MS).unref();
}
