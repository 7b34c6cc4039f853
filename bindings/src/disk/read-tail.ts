import { closeSync, fstatSync, openSync, readSync } from "node:fs";

/** The end of a log, from `start` but no more than `limit` bytes. Empty if it cannot be read. */
export function readTail(path: string, start: number, limit: number): Buffer {
  let file: number | undefined;
  try {
    file = openSync(path, "r");
    const { size } = fstatSync(file);
    const bytes = Buffer.allocUnsafe(Math.max(0, Math.min(size - start, limit)));
    return bytes.subarray(0, readSync(file, bytes, 0, bytes.length, size - bytes.length));
  } catch {
    return Buffer.alloc(0);
  } finally {
    if (file !== undefined) closeSync(file);
  }
}
