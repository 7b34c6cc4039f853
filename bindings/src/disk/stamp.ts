import type { Stats } from "node:fs";

/** Matches no file, so the path is read again. */
export const UNTRUSTED = 0;
/** A folder whose contents have not been captured yet. */
export const UNLISTED = -1;

/** A second write within one tick of the file system's clock leaves the same timestamps. */
const FINE_TICK_MS = 20;
const COARSE_TICK_MS = 2000;

export const STAMP_FIELDS = ["mode", "size", "ino", "mtimeMs", "ctimeMs"] as const;

const numbers = new Float64Array(STAMP_FIELDS.length);
const words = new Int32Array(numbers.buffer);

/** A positive 52-bit hash of `numbers`: one number per file keeps the stat cache small. */
function hashNumbers(): number {
  let high = 0x1f3d5b79;
  let low = 0x6a09e667;
  for (let index = 0; index < words.length; index++) {
    const word = words[index] as number;
    high = Math.imul(high ^ word, 0x85ebca6b);
    high ^= high >>> 13;
    low = Math.imul(low ^ word, 0xc2b2ae35);
    low ^= low >>> 16;
  }
  return (high >>> 12) * 2 ** 32 + (low >>> 0) + 1;
}

/** Differs whenever the path may have changed. */
export function stampOf(stats: Stats): number {
  numbers[0] = stats.mode;
  numbers[1] = stats.size;
  numbers[2] = stats.ino;
  numbers[3] = stats.mtimeMs;
  numbers[4] = stats.ctimeMs;
  return hashNumbers();
}

/** The same, of `STAMP_FIELDS` that were read on another thread. */
export function stampOfFields(fields: Float64Array, start: number): number {
  for (let index = 0; index < numbers.length; index++) numbers[index] = fields[start + index] as number;
  return hashNumbers();
}

/** The stamp to remember for a path that was read at `readAt` or later. */
export function trustedStamp(stats: Stats, readAt: number): number {
  const tick = stats.ctimeMs % 10 === 0 ? COARSE_TICK_MS : FINE_TICK_MS;
  const isFresh = stats.ctimeMs > readAt - tick || Math.abs(stats.mtimeMs - readAt) < tick;
  return isFresh ? UNTRUSTED : stampOf(stats);
}

/** Stays the same when the path is renamed or written to. */
export function identityOf(stats: Stats): number {
  numbers.fill(0);
  numbers[0] = stats.ino;
  numbers[1] = stats.birthtimeMs;
  return hashNumbers();
}

/** When the file itself was made, where that is known. A rename keeps it. */
export function birthOf({ birthtimeMs, mtimeMs }: Stats): number | undefined {
  // Elsewhere, unpacking or copying a file can date its birth back, along with its last write.
  const mayBeBackdated = process.platform !== "linux" && birthtimeMs >= mtimeMs;
  return birthtimeMs > 0 && !mayBeBackdated ? birthtimeMs : undefined;
}
