import { createHash } from "node:crypto";
import { LRUCache } from "lru-cache";
import type { Edit, State } from "../../generated/engine.js";
import { engine } from "../engine/engine.js";
import { Block, inflateBlock, type Packed } from "./block.js";
import type { Database } from "./sqlite.js";
import type { Hidden } from "./tree.js";

const MIN_DELTA_BYTES = 2048;
const SMALL_FILE_BYTES = 32 << 10;
/** Compressed. A call's block is seldom larger, and a full one from a capture seldom smaller. */
const SMALL_BLOCK_BYTES = 32 << 10;
/** A read replays the whole chain of deltas, so it is bounded in steps and in bytes copied. */
const MAX_DEPTH = 64;
const MAX_CHAIN_BYTES = 128 << 20;
const MAX_HELD_BYTES = 64 << 20;
const BLOCKS_AT_ONCE = 128;

type Location = Pick<Packed, "start" | "length" | "base"> & { block: number };

export function hashOf(bytes: Uint8Array): string {
  return createHash("sha256").update(bytes).digest("hex");
}

export function versionIn(state: State | Hidden | undefined): string | undefined {
  return state?.kind === "file" ? state.hash : undefined;
}

/** The versions that an edit names, the earlier first. */
export function versionsOf({ before, after }: Edit): string[] {
  return [before, after].flatMap((state) => versionIn(state) ?? []);
}

export function byteCache<Key extends string | number>(maxSize: number): LRUCache<Key, Uint8Array> {
  return new LRUCache({ maxSize, sizeCalculation: (bytes) => bytes.length + 200 });
}

function inflated(data: Uint8Array | undefined): Uint8Array | undefined {
  try {
    return data && inflateBlock(data);
  } catch {
    return undefined;
  }
}

/** File contents by sha256. */
export class Versions {
  private open = new Block();
  private readonly unflushed = new Map<string, Uint8Array>();
  /** Merges and the like, which are stored only if an edit comes to name them. */
  private readonly derived = new Map<string, Uint8Array>();
  private readonly recent = byteCache<string>(4 << 20);
  private readonly blocks = byteCache<number>(1 << 20);
  /** Read whole from the database and verified, during `holding`. */
  private held: LRUCache<string, Uint8Array> | undefined;

  constructor(private readonly db: Database) {}

  /** For work that comes back to many versions, each of which can cost the inflating of a block. */
  holding<Result>(work: () => Result): Result {
    this.held = byteCache(MAX_HELD_BYTES);
    try {
      return work();
    } finally {
      this.held = undefined;
    }
  }

  private locate(hash: string): (Packed & { block: number }) | undefined {
    return this.db.row("SELECT * FROM versions WHERE hash = ?", hash);
  }

  /** The version, its base, and so on, in one statement. */
  private locateChain(hash: string): Location[] {
    const sql = `WITH RECURSIVE chain AS (
        SELECT * FROM versions WHERE hash = ?
        UNION ALL SELECT versions.* FROM chain JOIN versions ON versions.hash = chain.base LIMIT ${MAX_DEPTH}
      ) SELECT json_object('block', block, 'start', start, 'length', length, 'base', base) AS data FROM chain`;
    return this.db.records(sql, hash);
  }

  has(hash: string): boolean {
    return this.unflushed.has(hash) || this.locate(hash) !== undefined;
  }

  /** Nothing if the version is missing or does not match its hash. */
  read(hash: string): Uint8Array | undefined {
    return (
      this.derived.get(hash) ?? this.unflushed.get(hash) ?? this.recent.get(hash) ?? this.load(hash, true)
    );
  }

  /** Reads from the database itself; with `fromRecent`, only back to a version that was read before. */
  load(hash: string, fromRecent = false): Uint8Array | undefined {
    const held = this.held?.get(hash);
    if (held) return held;
    const chain: Uint8Array[] = [];
    let isAllStored = true;
    let bases: Location[] | undefined;
    for (let next: string | null = hash; next !== null; ) {
      const known = fromRecent && this.recent.get(next);
      if (known) {
        chain.unshift(known);
        isAllStored = false;
        break;
      }
      if (chain.length) bases ??= this.locateChain(next);
      const packed: Location | undefined = bases ? bases.shift() : this.locate(next);
      const piece = packed && this.block(packed.block)?.subarray(packed.start, packed.start + packed.length);
      if (!packed || !piece || chain.length > MAX_DEPTH) return undefined;
      chain.unshift(piece);
      next = packed.base;
    }
    const [whole, ...deltas] = chain as [Uint8Array, ...Uint8Array[]];
    const bytes = deltas.length ? engine().applyDeltas(whole, deltas) : new Uint8Array(whole);
    if (!bytes || hashOf(bytes) !== hash) return undefined;
    if (isAllStored) this.held?.set(hash, bytes);
    this.recent.set(hash, bytes);
    return bytes;
  }

  /** A block's bytes, or nothing if it is missing or corrupt. */
  block(id: number): Uint8Array | undefined {
    const cached = this.blocks.get(id);
    if (cached) return cached;
    const bytes = inflated(this.db.value("SELECT data FROM blocks WHERE id = ?", id));
    this.blocks.set(id, bytes);
    return bytes;
  }

  /** Blocks as they are stored, compressed. One statement for many is far quicker than one each. */
  *readBlocks(ids: number[]): Generator<[id: number, data: Uint8Array]> {
    const sql = `SELECT json_group_array(json_array(id, length(data))) AS parts,
        CAST(group_concat(data, '') AS BLOB) AS joined
      FROM blocks WHERE id IN (SELECT value FROM json_each(?))`;
    for (let first = 0; first < ids.length; first += BLOCKS_AT_ONCE) {
      const batch = JSON.stringify(ids.slice(first, first + BLOCKS_AT_ONCE));
      const { parts, joined } = this.db.row(sql, batch) as { parts: string; joined: Uint8Array };
      let start = 0;
      for (const [id, length] of JSON.parse(parts) as [number, number][]) {
        yield [id, joined.subarray(start, start + length)];
        start += length;
      }
    }
  }

  offer(bytes: Uint8Array): string {
    const hash = hashOf(bytes);
    this.derived.set(hash, bytes);
    return hash;
  }

  /** Call it between requests, never during one. */
  trimDerived(): void {
    let total = 0;
    for (const [hash, bytes] of [...this.derived].reverse()) {
      total += bytes.length + 200;
      if (total > 64 << 20) this.derived.delete(hash);
    }
  }

  /** Stores the version if it was only offered so far. */
  keepDerived(hash: string, base?: string): void {
    const bytes = this.derived.get(hash);
    if (bytes) this.repair(hash, bytes, base);
  }

  /** Like `put`, but does not trust a copy that is already there. */
  repair(hash: string, bytes: Uint8Array, base?: string): void {
    if (this.unflushed.has(hash) || this.load(hash)) return;
    const wasDamaged = this.db.run("DELETE FROM versions WHERE hash = ?", hash) > 0;
    this.put(hash, bytes, wasDamaged ? undefined : base);
  }

  /** `base` is the path's previous version, against which this one may be kept as a delta. */
  put(hash: string, bytes: Uint8Array, base?: string): void {
    if (this.has(hash)) return;
    // Reading a base inflates its whole block, which a small file's delta repays only if that is small too.
    const sql = "SELECT length(data) FROM blocks WHERE id = (SELECT block FROM versions WHERE hash = ?)";
    const repays = (own: string): boolean =>
      bytes.length >= SMALL_FILE_BYTES || (this.db.value<number>(sql, own) ?? 0) < SMALL_BLOCK_BYTES;
    this.pack(hash, bytes, base, (own) => this.recent.get(own) ?? (repays(own) ? this.read(own) : undefined));
    this.recent.set(hash, bytes);
  }

  /** Stores a version that is not there yet, and keeps it out of the cache. `read` gives the base's bytes. */
  pack(
    hash: string,
    bytes: Uint8Array,
    base: string | undefined,
    read: (hash: string) => Uint8Array | undefined,
  ): void {
    const size = bytes.length;
    const against = base && size >= MIN_DELTA_BYTES ? this.locate(base) : undefined;
    const depth = (against?.depth ?? 0) + 1;
    const baseBytes = against && depth <= MAX_DEPTH && depth * size <= MAX_CHAIN_BYTES && read(against.hash);
    const delta = baseBytes && engine().encodeDelta(baseBytes, bytes);
    if (delta && delta.length < size / 2) this.open.add({ hash, size, base: against.hash, depth }, delta);
    else this.open.add({ hash, size, base: null, depth: 0 }, bytes);
    this.unflushed.set(hash, bytes);
    if (this.open.isFull || size > 1 << 20) this.flush();
  }

  flush(): void {
    if (this.open.versions.length) this.insertBlock(this.open.compress(), this.open.versions);
    this.open = new Block();
    this.unflushed.clear();
  }

  insertBlock(data: Uint8Array, versions: Packed[]): void {
    const block = this.db.insert("INSERT INTO blocks (data) VALUES (?)", data);
    const added = this.db.insertAll(
      "INSERT OR IGNORE INTO versions VALUES ...",
      versions.map(({ hash, size, start, length, base, depth }) => [
        hash,
        size,
        block,
        start,
        length,
        base,
        depth,
      ]),
    );
    if (!added) this.db.run("DELETE FROM blocks WHERE id = ?", block);
  }

  /** Forgets what is held in memory, after a rollback or once versions were removed. */
  reset(): void {
    this.open = new Block();
    this.unflushed.clear();
    this.held?.clear();
    this.recent.clear();
    this.blocks.clear();
  }
}
