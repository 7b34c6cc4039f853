import { childOf, parentOf } from "../disk/paths.js";
import { trustedStamp, UNLISTED } from "../disk/stamp.js";
import { Block, type Packed } from "../store/block.js";
import type { Entry } from "../store/tree.js";
import { inspect, modeOf } from "./inspect.js";
import { limits } from "./limits.js";
import { TooManyFiles } from "./observer.js";
import type { Site } from "./site.js";
import { Slices } from "./slices.js";

/** Each batch is one transaction, so a capture that is killed resumes from the last. */
const BATCH_BYTES = 12 << 20;
const BATCH_FILES = 2000;

export type Progress = (done: number, total: number) => void;

class Batch {
  readonly entries: [path: string, entry: Entry][] = [];
  /** The folders whose last entry is in this batch. */
  readonly listed: [path: string, entry: Entry][] = [];
  readonly blocks: Promise<[data: Buffer, versions: Packed[]]>[] = [];
  private block = new Block();
  private bytes = 0;

  addVersion(hash: string, bytes: Buffer): void {
    this.block.add({ hash, size: bytes.length, base: null, depth: 0 }, bytes);
    this.bytes += bytes.length;
    if (this.block.isFull) this.seal();
  }

  /** Compression runs on another thread while this one reads on. */
  seal(): void {
    const { block } = this;
    if (block.versions.length)
      this.blocks.push(block.compressInBackground().then((data) => [data, block.versions]));
    this.block = new Block();
  }

  get isFull(): boolean {
    return this.bytes > BATCH_BYTES || this.entries.length > BATCH_FILES;
  }
}

/** Reads the folders that have never been captured: the whole tree at first, later those that come into view. */
export class Capture {
  private readonly slices = new Slices();
  private readonly hashes = new Set<string>();
  private readonly scratch = Buffer.allocUnsafeSlow(256 << 10);
  private batch = new Batch();
  private previous = new Batch();

  constructor(
    private readonly site: Site,
    private readonly signal: AbortSignal,
    private readonly onProgress?: Progress,
  ) {}

  async run(folders: string[]): Promise<void> {
    const { disk, ignore, store } = this.site;
    ignore.expire();
    const total = await this.count(folders);
    const pending = [...folders];
    let done = 0;
    for (let folder = pending.pop(); folder !== undefined; folder = pending.pop()) {
      // Another process may be capturing too.
      if (store.tree.isListed(folder)) continue;
      const folderStats = disk.statIfAllowed(folder);
      const listedAt = Date.now();
      const names = folderStats?.isDirectory() ? disk.names(folder) : [];
      if (!names || folderStats === null) continue;
      for (const name of names) {
        const path = childOf(folder, name);
        if (this.read(path)) pending.push(path);
        done++;
        if (this.batch.isFull) await this.turnOver();
        if (!this.slices.isDue) continue;
        this.onProgress?.(Math.min(done, total), total);
        await this.pause();
      }
      const stamp = folderStats ? trustedStamp(folderStats, listedAt) : 0;
      const mode = folderStats ? modeOf(folderStats) : 0o755;
      this.batch.listed.push([folder, { stamp, state: { kind: "folder", mode }, ignored: false }]);
    }
    await this.turnOver();
    await this.turnOver();
    // The next write can then shrink the log, which the batches have let grow.
    store.db.exec("PRAGMA wal_checkpoint(PASSIVE)");
    this.onProgress?.(total, total);
  }

  private async pause(): Promise<void> {
    await this.slices.pause();
    this.signal.throwIfAborted();
  }

  /** Counts before reading anything, so that a tree past the limit is turned down quickly. */
  private async count(folders: string[]): Promise<number> {
    const { disk, ignore } = this.site;
    const pending = [...folders];
    let [entries, files] = [0, 0];
    for (let folder = pending.pop(); folder !== undefined; folder = pending.pop()) {
      for (const entry of disk.entries(folder)) {
        const path = childOf(folder, entry.name);
        entries++;
        if (!entry.isDirectory()) files++;
        else if (ignore.sight(path, true) === "visible") pending.push(path);
      }
      if (files > limits().maxFiles) throw new TooManyFiles();
      if (this.slices.isDue) await this.pause();
    }
    return entries;
  }

  /** Returns whether the path is a folder to go into. */
  private read(path: string): boolean {
    const { disk, ignore } = this.site;
    const stats = disk.statIfAllowed(path);
    if (!stats) return false;
    const sight = ignore.sight(path, stats.isDirectory());
    const { bytes, stamp, state, ignored } = inspect(disk, path, stats, sight, false, this.scratch);
    this.batch.entries.push([path, { stamp, state, ignored }]);
    if (bytes && state.kind === "file" && !this.hashes.has(state.hash)) {
      this.hashes.add(state.hash);
      this.batch.addVersion(state.hash, bytes);
    }
    return state.kind === "folder";
  }

  /** Stores the batch before the current one, which has been compressing meanwhile. */
  private async turnOver(): Promise<void> {
    const ready = this.previous;
    this.batch.seal();
    [this.previous, this.batch] = [this.batch, new Batch()];
    if (!ready.entries.length && !ready.listed.length) return;
    const blocks = await Promise.all(ready.blocks);
    this.signal.throwIfAborted();
    const { store } = this.site;
    store.inBulk(() => {
      for (const [data, versions] of blocks) store.versions.insertBlock(data, versions);
      this.saveEntries(ready);
    });
  }

  /** Where another process has finished a folder, what it has recorded since is newer than this. */
  private saveEntries({ entries, listed }: Batch): void {
    const { tree } = this.site.store;
    const ours = new Map<string, boolean>();
    const isOurs = (folder: string): boolean => {
      if (!ours.has(folder)) ours.set(folder, tree.get(folder)?.stamp === UNLISTED);
      return ours.get(folder) === true;
    };
    const fresh: Batch["entries"] = [];
    for (const [path, entry] of entries) {
      if (!isOurs(parentOf(path))) continue;
      fresh.push([path, entry]);
      if (entry.stamp === UNLISTED && (tree.get(path)?.state.kind ?? "absent") === "absent")
        ours.set(path, true);
    }
    tree.addAll(fresh);
    for (const [path, entry] of listed) if (isOurs(path)) tree.put(path, entry);
  }
}
