import type { Run } from "../../generated/engine.js";
import { parsers } from "../engine/parsers.js";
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

/** A part of a block, and where it goes in the run. */
interface Piece {
  block: number;
  start: number;
  end: number;
  offset: number;
}

/** Reads successive versions of a path as they are stored, for the core to replay. */
export class Runs {
  /** A block holds versions of many files, so a search comes back to it once for each. */
  private readonly blocks = byteCache<number>(48 << 20);
  /** Nothing is kept until a second path shows that the question is about many. */
  private firstPath: string | undefined;
  private usualPageCache: number | undefined;

  constructor(private readonly store: Store) {}

  read(path: string, from: number, to: number): Run {
    const rows = this.rows(path, from, to);
    if (rows.length) this.firstPath ??= path;
    const entries = new Uint32Array(rows.length * 3);
    const pieces: Piece[] = [];
    /** Those whose base is not the version before, and which are therefore given whole. */
    const apart: [hash: string, offset: number][] = [];
    let offset = 0;
    rows.forEach(([number, hash, base, block, start, length, size], index) => {
      const follows = base !== "" && base === rows[index - 1]?.[1];
      if (base && !follows) apart.push([hash, offset]);
      else pieces.push({ block, start, end: start + length, offset });
      entries[index * 3] = number;
      entries[index * 3 + 1] = follows ? length : size;
      entries[index * 3 + 2] = +follows;
      offset += follows ? length : size;
    });
    // What is damaged stays zero.
    const bytes = new Uint8Array(offset);
    for (const [hash, at] of apart) bytes.set(this.store.versions.read(hash) ?? [], at);
    this.copy(pieces, bytes, path !== this.firstPath);
    return { entries, bytes };
  }

  /** A block that is not to be kept is inflated only as far as its last piece. */
  private copy(pieces: Piece[], bytes: Uint8Array, keepsBlocks: boolean): void {
    const place = ({ start, end, offset }: Piece, block: Uint8Array): void =>
      bytes.set(block.subarray(start, end), offset);
    const awaited = new Map<number, Piece[]>();
    for (const piece of pieces) {
      const block = this.blocks.get(piece.block);
      if (block) place(piece, block);
      else if (awaited.has(piece.block)) awaited.get(piece.block)?.push(piece);
      else awaited.set(piece.block, [piece]);
    }
    for (const [id, data] of this.store.versions.readBlocks([...awaited.keys()])) {
      const own = awaited.get(id) ?? [];
      const wanted = keepsBlocks ? MAX_FULL_BYTES : Math.max(...own.map(({ end }) => end));
      const block = parsers().inflateStart(data, wanted);
      if (!block) continue;
      if (keepsBlocks) this.blocks.set(id, block);
      for (const piece of own) place(piece, block);
    }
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
