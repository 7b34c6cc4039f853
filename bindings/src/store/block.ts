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

const OPTIONS: BrotliOptions = { params: { [constants.BROTLI_PARAM_QUALITY]: 1 } };

/** Buffers of blocks that are done. A capture fills thousands, faster than garbage is collected. */
const spare: Buffer[] = [];
const SPARE_BYTES = BLOCK_BYTES * 1.5;
const MAX_SPARES = 8;

/** Versions on their way into the store, to be compressed as one. */
export class Block {
  readonly versions: Packed[] = [];
  private buffer: Buffer | undefined;
  private length = 0;

  add(version: Omit<Packed, "start" | "length">, piece: Uint8Array): void {
    const { hash, size, base, depth } = version;
    this.versions.push({ hash, size, base, depth, start: this.length, length: piece.length });
    const end = this.length + piece.length;
    this.buffer ??= spare.pop() ?? Buffer.allocUnsafeSlow(SPARE_BYTES);
    if (end > this.buffer.length) {
      const larger = Buffer.concat([this.bytes()], end);
      this.release();
      this.buffer = larger;
    }
    this.buffer.set(piece, this.length);
    this.length = end;
  }

  get isFull(): boolean {
    return this.length >= BLOCK_BYTES;
  }

  private bytes(): Buffer {
    return this.buffer?.subarray(0, this.length) ?? Buffer.alloc(0);
  }

  private release(): void {
    if (this.buffer?.length === SPARE_BYTES && spare.length < MAX_SPARES) spare.push(this.buffer);
    this.buffer = undefined;
  }

  /** Source shrinks to under a third, so that it comes out in one chunk. */
  private options(): BrotliOptions {
    return { ...OPTIONS, chunkSize: Math.ceil(this.length / 3) + 1024 };
  }

  compress(): Buffer {
    const data = brotliCompressSync(this.bytes(), this.options());
    this.release();
    return data;
  }

  compressInBackground(): Promise<Buffer> {
    return new Promise((resolve, reject) => {
      brotliCompress(this.bytes(), this.options(), (error, data) => {
        this.release();
        if (error) reject(error);
        else resolve(data);
      });
    });
  }
}

export function inflateBlock(data: Uint8Array): Buffer {
  // Most blocks hold one call's few deltas, and a buffer far too large costs more than inflating them.
  return brotliDecompressSync(data, { chunkSize: Math.min(data.length * 6 + 1024, BLOCK_BYTES * 2) });
}
