import { type BrotliOptions, brotliCompress, brotliCompressSync, constants } from "node:zlib";
import type { CompressionAdapter } from "../../generated/engine.js";

/** Buffers that are done with. A capture fills thousands, faster than garbage is collected. */
const spare: Buffer[] = [];
const SPARE_BYTES = 384 << 10;
const MAX_SPARES = 16;
/** Each holds about 1 MB until the event loop hears that it is done, and the allocator keeps the peak. */
const MAX_RUNNING = 4;

const waiting: (() => void)[] = [];
let running = 0;

/** Whether the event loop must run for compression to go on. */
export const isCompressing = (): boolean => running > 0;

function startWaiting(): void {
  while (running < MAX_RUNNING && waiting.length > 0) waiting.shift()?.();
}

/** Source shrinks to under a third, so that it comes out in one chunk. */
function optionsFor(bytes: Uint8Array): BrotliOptions {
  return { params: { [constants.BROTLI_PARAM_QUALITY]: 1 }, chunkSize: Math.ceil(bytes.length / 3) + 1024 };
}

export function compress(bytes: Uint8Array): Uint8Array {
  return brotliCompressSync(bytes, optionsFor(bytes));
}

/** On Node's thread pool. The bytes are copied, since they are a view of the engine's memory. */
export function startCompressing(view: Uint8Array): CompressionAdapter {
  const room =
    (view.length <= SPARE_BYTES && spare.pop()) || Buffer.allocUnsafeSlow(Math.max(view.length, SPARE_BYTES));
  room.set(view);
  let bytes: Uint8Array = room.subarray(0, view.length);
  let isCompressed = false;
  const compression = {
    isDone: false,
    finish(): Uint8Array {
      compression.isDone = true;
      return isCompressed ? bytes : compress(bytes);
    },
  };
  waiting.push(() => {
    if (compression.isDone) return;
    running++;
    brotliCompress(bytes, optionsFor(bytes), (error, compressed) => {
      compression.isDone = true;
      running--;
      startWaiting();
      if (error) return;
      [bytes, isCompressed] = [compressed, true];
      if (room.length === SPARE_BYTES && spare.length < MAX_SPARES) spare.push(room);
    });
  });
  startWaiting();
  return compression;
}
