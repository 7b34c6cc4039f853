import { STAMP_FIELDS, stampOfFields } from "../disk/stamp.js";
import { stampOfOther } from "./inspect.js";
import type { Site } from "./site.js";

const BATCH_FILES = 128;
/** A smaller scan is over before a second thread has started. */
const MIN_SHARED_FILES = 8192;

interface Batch {
  paths: string[];
  stamps: number[];
}

/** Picks out the files whose stamps differ from the stored ones, on two threads if there are many. */
export class Sieve {
  private batch: Batch = { paths: [], stamps: [] };
  private readonly delegated = new Set<Batch>();
  private count = 0;

  constructor(
    private readonly site: Site,
    private readonly suspects: Set<string>,
  ) {}

  /** Returns whether that took a moment. */
  add(path: string, stamp: number): boolean {
    const { batch } = this;
    batch.paths.push(path);
    if (batch.stamps.push(stamp) < BATCH_FILES) return false;
    this.batch = { paths: [], stamps: [] };
    if (!this.delegate(batch)) this.examineAll(batch);
    return true;
  }

  private delegate(batch: Batch): boolean {
    const { disk, statThread } = this.site;
    this.count += batch.paths.length;
    if (this.count >= MIN_SHARED_FILES) statThread?.start();
    statThread?.poll();
    const paths = (): string[] => batch.paths.map((path) => String(disk.native(path)));
    if (!statThread?.offer(paths, (fields) => this.compare(batch, fields))) return false;
    this.delegated.add(batch);
    return true;
  }

  private compare(batch: Batch, fields: Float64Array): void {
    if (!this.delegated.delete(batch)) return;
    batch.stamps.forEach((stamp, index) => {
      if (stampOfFields(fields, index * STAMP_FIELDS.length) !== stamp)
        this.examine(batch.paths[index] as string, stamp);
    });
  }

  private examineAll({ paths, stamps }: Batch): void {
    for (const [index, path] of paths.entries()) this.examine(path, stamps[index] as number);
  }

  private examine(path: string, stamp: number): void {
    const stats = this.site.disk.statIfAllowed(path);
    if (!stats || stampOfOther(stats) !== stamp) this.suspects.add(path);
    else if (stats.nlink > 1) this.site.watcher?.noteLinks(path, stats);
  }

  /** Does what the other thread has not answered, from the far end, rather than wait for it. */
  finish(): void {
    this.examineAll(this.batch);
    for (const batch of [...this.delegated].reverse()) {
      this.site.statThread?.poll();
      if (this.delegated.delete(batch)) this.examineAll(batch);
    }
  }
}
