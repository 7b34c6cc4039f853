import type { Run } from "../../generated/engine.js";
import type { Store } from "../store/store.js";
import { byteCache } from "../store/versions.js";

const MAX_STORED_BYTES = 16 << 20;
const MAX_FULL_BYTES = 256 << 20;
/** Versions are found by hash, so all over their table, which SQLite's usual cache cannot hold. */
const PAGE_CACHE_KIB = 32 << 10;

/** The numbers are 0 for a version that the store does not have. */
type Row = [
  number: number,
  hash: string,
  base: string,
  block: number,
  start: number,
  length: number,
  size: number,
];

/** Reads successive versions of a path as they are stored, for the core to replay. */
export class Runs {
  /** A block holds versions of many files, so a search comes back to it once for each. */
  private readonly blocks = byteCache<number>(48 << 20);
  /** Nothing is kept until a second path shows that the question is about many. */
  private firstPath: string | undefined;
  private usualPageCache: number | undefined;

  constructor(private readonly store: Store) {}

  read(path: string, from: number, to: number): Run {
    const { versions } = this.store;
    const rows = this.rows(path, from, to);
    if (rows.length) this.firstPath ??= path;
    const isDelta = ([, , base]: Row, index: number): boolean => base !== "" && base === rows[index - 1]?.[1];
    const entries = new Uint32Array(rows.length * 3);
    // What is damaged stays zero.
    const bytes = new Uint8Array(rows.reduce((sum, row, index) => sum + row[isDelta(row, index) ? 5 : 6], 0));
    const awaited = new Map<number, [offset: number, start: number, end: number][]>();
    let offset = 0;
    rows.forEach((row, index) => {
      const [number, hash, base, block, start, length, size] = row;
      const follows = isDelta(row, index);
      entries[index * 3] = number;
      entries[index * 3 + 1] = follows ? length : size;
      entries[index * 3 + 2] = +follows;
      const cached = this.blocks.get(block);
      if (base && !follows) bytes.set(versions.read(hash) ?? [], offset);
      else if (cached) bytes.set(cached.subarray(start, start + length), offset);
      else
        awaited
          .set(block, awaited.get(block) ?? [])
          .get(block)
          ?.push([offset, start, start + length]);
      offset += follows ? length : size;
    });
    for (const [id, block] of versions.readBlocks([...awaited.keys()])) {
      if (path !== this.firstPath) this.blocks.set(id, block);
      for (const [at, start, end] of awaited.get(id) ?? []) bytes.set(block.subarray(start, end), at);
    }
    return { entries, bytes };
  }

  close(): void {
    if (this.usualPageCache) this.store.db.exec(`PRAGMA cache_size = ${this.usualPageCache}`);
  }

  /** Oldest first. */
  private rows(path: string, from: number, to: number): Row[] {
    const { db } = this.store;
    if (!this.usualPageCache) {
      this.usualPageCache = db.value("PRAGMA cache_size");
      db.exec(`PRAGMA cache_size = ${-PAGE_CACHE_KIB}`);
    }
    const [low, high, order] = from < to ? [from, to, "ASC"] : [to, from, "DESC"];
    const sql = `SELECT format('[%d,"%s","%s",%d,%d,%d,%d]', number, hash, base, block, start, length, size) AS data
      FROM timeline LEFT JOIN versions USING (hash) WHERE path = ? AND number BETWEEN ? AND ?
      ORDER BY edit ${order}, made ${order} LIMIT ?`;
    const rows = db.records<Row>(sql, path, low, high, high - low + 1);
    const older = from < to ? -1 : 1;
    let [stored, full] = [0, 0];
    const last = rows.findIndex(([, , base, , , length, size], index) => {
      stored += base === rows[index + older]?.[1] ? length : size;
      full += size;
      return stored > MAX_STORED_BYTES || full > MAX_FULL_BYTES;
    });
    if (last >= 0) rows.length = last + 1;
    return from < to ? rows : rows.reverse();
  }
}
