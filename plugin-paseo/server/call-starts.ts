/**
 * Dates the start of calls on later daemons, which keep one row for a call, with the time of its last update.
 * The timeline is sampled as the turn runs: a call began after the last sample that lacked it.
 */
import type { Timeline } from "@getpaseo/plugin/server";

const SAMPLE_MS = 250;
/** More calls than this do not begin between two samples. */
const SAMPLE_ROWS = 30;

export interface CallStarts {
  /** A time before which the call had not begun. */
  notBefore(callId: string): number;
  stop(): void;
}

export function watchCallStarts(timeline: Timeline): CallStarts {
  const lastLacked = new Map<string, number>();
  let sampledAt = 0;
  let timer: NodeJS.Timeout | undefined;

  async function sample(): Promise<void> {
    const askedAt = Date.now();
    const request = { direction: "tail", limit: SAMPLE_ROWS, projection: "canonical" } as const;
    // A sample that fails only leaves the dates rougher.
    const page = await timeline.refetch(request).catch(() => undefined);
    if (page && !page.error && !page.gap) {
      for (const { item } of page.entries)
        if (item.callId && !lastLacked.has(item.callId)) lastLacked.set(item.callId, sampledAt);
      sampledAt = askedAt;
    }
    if (timer) timer = setTimeout(sample, SAMPLE_MS).unref();
  }

  timer = setTimeout(sample).unref();
  return {
    notBefore: (callId) => lastLacked.get(callId) ?? sampledAt,
    stop() {
      clearTimeout(timer);
      timer = undefined;
    },
  };
}
