import {
  type BrotliOptions,
  brotliCompress,
  brotliCompressSync,
  brotliDecompressSync,
  constants,
} from "node:zlib";

/** Small versions compress far better together, and reading one inflates no more than about this. */
const BLOCK_BYTES = 256 << 10;

export interface Packed {
  hash: string;
  size: number;
  start: number;
  length: number;
  /** The version that this one is a delta against. */
  base: string | null;
  depth: number;
}

/** Versions on their way into the store, to be compressed as one. */
export class Block {
  readonly versions: Packed[] = [];
  private readonly pieces: Uint8Array[] = [];
  length = 0;

  add(version: Omit<Packed, "start" | "length">, piece: Uint8Array): void {
    const { hash, size, base, depth } = version;
    this.versions.push({ hash, size, base, depth, start: this.length, length: piece.length });
    this.pieces.push(piece);
    this.length += piece.length;
  }

  get isFull(): boolean {
    return this.length >= BLOCK_BYTES;
  }

  private options(): BrotliOptions {
    // One output chunk, so that the worker thread needs no help from this one to finish.
    return { params: { [constants.BROTLI_PARAM_QUALITY]: 1 }, chunkSize: this.length + 1024 };
  }

  compress(): Buffer {
    return brotliCompressSync(Buffer.concat(this.pieces.splice(0)), this.options());
  }

  compressInBackground(): Promise<Buffer> {
    return new Promise((resolve, reject) => {
      brotliCompress(Buffer.concat(this.pieces.splice(0)), this.options(), (error, data) =>
        error ? reject(error) : resolve(data),
      );
    });
  }
}

export function inflateBlock(data: Uint8Array): Buffer {
  // Most blocks hold one call's few deltas, and a buffer far too large costs more than inflating them.
  return brotliDecompressSync(data, { chunkSize: Math.min(data.length * 6 + 1024, BLOCK_BYTES * 2) });
}
