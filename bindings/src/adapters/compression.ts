import { type BrotliOptions, brotliCompress, brotliCompressSync, constants } from "node:zlib";
import type { CompressionAdapter } from "../../generated/engine.js";
import { release } from "./release.js";

/** Each holds about 1 MB until the event loop hears that it is done, and the allocator keeps the peak. */
const MAX_RUNNING = 4;
/** Enough that the threads are not idle while the engine reads on. */
const MAX_WAITING = 8;

const waiting: (() => void)[] = [];
const awaitingRoom: (() => void)[] = [];
let running = 0;

/** Whether the event loop must run for compression to go on. */
export const isCompressing = (): boolean => running > 0;

/** What to wait for, if the engine is too far ahead of the threads. */
export function compressionBacklog(): Promise<void> | undefined {
  return waiting.length > MAX_WAITING ? new Promise((resolve) => awaitingRoom.push(resolve)) : undefined;
}

function startWaiting(): void {
  while (running < MAX_RUNNING && waiting.length > 0) waiting.shift()?.();
  if (waiting.length <= MAX_WAITING) for (const resume of awaitingRoom.splice(0)) resume();
}

/** At the fastest quality, as in the native program. Source comes out in one buffer, which can be released. */
function optionsFor(bytes: Uint8Array): BrotliOptions {
  return {
    params: { [constants.BROTLI_PARAM_QUALITY]: 0 },
    chunkSize: Math.ceil(bytes.length / 2) + 1024,
    flush: constants.BROTLI_OPERATION_FINISH,
  };
}

export function compress(bytes: Uint8Array): Uint8Array {
  return brotliCompressSync(bytes, optionsFor(bytes));
}

/** On Node's thread pool. The bytes are copied, since they are a view of the engine's memory. */
export function startCompressing(view: Uint8Array): CompressionAdapter {
  const bytes = view.slice();
  let stream: Uint8Array | undefined;
  const compression = {
    isDone: false,
    finish(): Uint8Array {
      compression.isDone = true;
      return stream ?? compress(bytes);
    },
  };
  waiting.push(() => {
    if (compression.isDone) return release(bytes);
    running++;
    brotliCompress(bytes, optionsFor(bytes), (error, compressed) => {
      compression.isDone = true;
      running--;
      startWaiting();
      if (error) return;
      // It waits for its batch to be saved, so it should take no more room than it fills.
      stream = new Uint8Array(compressed);
      release(compressed);
      release(bytes);
    });
  });
  startWaiting();
  return compression;
}
