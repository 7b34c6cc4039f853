import type { Connection } from "../engine/connection.js";
import { connect, type Method, type ReviewService, type WorkspaceStatus } from "../protocol.js";

/** Other processes announce nothing, so their changes are polled for. */
const POLL_MS = 50;
const MAX_WAIT_MS = 20_000;

/** These do not queue behind recording, which may be waiting for a first capture. */
const READS: Method[] = [
  "status",
  "log",
  "calls",
  "changes",
  "rows",
  "content",
  "history",
  "privatePaths",
  "comments",
  "overview",
  "checkpoints",
];

function nextChange({ listeners }: Connection): Promise<void> {
  return new Promise((resolve) => {
    const wake = (): void => {
      clearTimeout(timer);
      listeners.delete(wake);
      resolve();
    };
    const timer = setTimeout(wake, POLL_MS);
    listeners.add(wake);
  });
}

export function reviewService(engine: Connection): ReviewService {
  return {
    ...connect(async (method, request) =>
      engine[READS.includes(method) ? "ask" : "inOrder"](method, request ?? {}),
    ),
    async wait({ revision, timeout = MAX_WAIT_MS }) {
      for (const deadline = Date.now() + Math.min(timeout, MAX_WAIT_MS); ; await nextChange(engine)) {
        const status = engine.ask<WorkspaceStatus>("poll");
        if (status.revision !== revision || !(Date.now() < deadline)) return status;
      }
    },
  };
}
