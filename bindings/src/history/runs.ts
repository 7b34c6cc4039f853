import type { Run } from "../../generated/engine.js";
import type { Store } from "../store/store.js";
import { byteCache } from "../store/versions.js";

const MAX_VERSIONS = 256;
const MAX_STORED_BYTES = 16 << 20;
const MAX_FULL_BYTES = 256 << 20;

type Row = [number: number, hash: string | null, base: string | null, ...place: number[]];

/** Reads successive versions of a path as they are stored, for a search to sift. */
export class Runs {
  /** A block holds versions of many files, so a search comes back to it once for each. */
  private readonly blocks = byteCache<number>(48 << 20);

  constructor(private readonly store: Store) {}

  read(path: string, through: number): Run {
    const { versions } = this.store;
    const entries: number[] = [];
    let previous: string | null = null;
    const pieces = this.rows(path, through).map(([number, hash, base, block = 0, start = 0, length = 0]) => {
      const isDelta = base !== null && base === previous;
      let piece: Uint8Array | undefined;
      if (hash && base && !isDelta) piece = versions.read(hash);
      else if (hash) piece = versions.block(block, this.blocks)?.subarray(start, start + length);
      previous = piece ? hash : null;
      entries.push(number, piece?.length ?? 0, +isDelta);
      return piece ?? new Uint8Array();
    });
    return { entries: Uint32Array.from(entries), bytes: Buffer.concat(pieces) };
  }

  /** Oldest first. */
  private rows(path: string, through: number): Row[] {
    const sql = `SELECT json_array(number, hash, base, block, start, length, size) AS data
      FROM timeline LEFT JOIN versions USING (hash) WHERE path = ? AND number <= ?
      ORDER BY edit DESC, made DESC LIMIT ${MAX_VERSIONS}`;
    const rows = this.store.db.records<Row>(sql, path, through);
    let [stored, full] = [0, 0];
    const last = rows.findIndex(([, , base, , , length = 0, size = 0], index) => {
      stored += base === rows[index + 1]?.[1] ? length : size;
      full += size;
      return stored > MAX_STORED_BYTES || full > MAX_FULL_BYTES;
    });
    return (last < 0 ? rows : rows.slice(0, last + 1)).reverse();
  }
}
