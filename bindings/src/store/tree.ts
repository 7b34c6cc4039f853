import type { State } from "../../generated/engine.js";
import { childOf, nameOf, parentOf } from "../disk/paths.js";
import { UNLISTED } from "../disk/stamp.js";
import type { Privacy } from "./privacy.js";
import type { Database, SqlValue } from "./sqlite.js";
import { versionIn } from "./versions.js";

/** Out of view. Its identity tells a rename that brings it into view from a new file. */
export interface Hidden {
  kind: "hidden";
  identity: number;
}

export interface Entry {
  stamp: number;
  state: State | Hidden;
  ignored: boolean;
}

/** The stamps of what one folder holds. */
export interface Listing {
  folders: Map<string, number>;
  others: Map<string, number>;
}

/** The root is filed under a folder that no path can have; absolute paths keep their slash apart from it. */
function keyOf(path: string): [folder: string, name: string] {
  return path ? [parentOf(path) || (path[0] === "/" ? "/" : ""), nameOf(path)] : [".", ""];
}

/** The workspace as it was last seen, with the stat cache in memory. */
export class Tree {
  private readonly listings = new Map<string, Listing>();
  private readonly touched = new Set<string>();
  private serial: number | undefined;

  constructor(
    private readonly db: Database,
    private readonly privacy: Privacy,
  ) {}

  get(path: string): Entry | undefined {
    const sql = "SELECT stamp, ignored, state FROM tree WHERE folder = ? AND name = ?";
    const row = this.db.row<{ stamp: number; ignored: number; state: string }>(sql, ...keyOf(path));
    return row && { stamp: row.stamp, ignored: row.ignored === 1, state: JSON.parse(row.state) };
  }

  /** Whether the folder is in view and captured, so that what it lacks is known to be absent. */
  isListed(folder: string): boolean {
    const entry = this.get(folder);
    return entry?.state.kind === "folder" && entry.stamp !== UNLISTED;
  }

  listing(folder: string): Listing {
    let listing = this.listings.get(folder);
    if (listing) return listing;
    listing = { folders: new Map(), others: new Map() };
    const sql = "SELECT json_group_array(json_array(name, stamp, is_folder)) FROM tree WHERE folder = ?";
    for (const [name, stamp, isFolder] of this.db.record<[string, number, number][]>(sql, folder) ?? []) {
      (isFolder ? listing.folders : listing.others).set(name, stamp);
    }
    this.listings.set(folder, listing);
    return listing;
  }

  children(folder: string): string[] {
    const { folders, others } = this.listing(folder);
    return [...folders.keys(), ...others.keys()].map((name) => childOf(folder, name));
  }

  unlisted(): string[] {
    const sql = "SELECT folder, name FROM tree WHERE stamp = -1";
    const rows = this.db.rows<{ folder: string; name: string }>(sql);
    return rows.map(({ folder, name }) => (name ? childOf(folder, name) : ""));
  }

  put(path: string, entry: Entry): void {
    this.db.run("REPLACE INTO tree VALUES (?, ?, ?, ?, ?, ?)", ...this.rowOf(path, entry));
    const [folder, name] = keyOf(path);
    this.uncache(folder, name)?.[entry.state.kind === "folder" ? "folders" : "others"].set(name, entry.stamp);
  }

  /** Leaves the entries that are already there, but for one that says a folder was once absent. */
  addAll(entries: [path: string, entry: Entry][]): void {
    const sql = `INSERT INTO tree VALUES ... ON CONFLICT DO UPDATE
      SET stamp = excluded.stamp, is_folder = 1, ignored = excluded.ignored, state = excluded.state
      WHERE excluded.is_folder AND state ->> 'kind' = 'absent'`;
    const rows = entries.map(([path, entry]) => this.rowOf(path, entry));
    this.db.insertAll(sql, rows);
    for (const folder of new Set(rows.map(([folder]) => folder))) this.dropListing(folder);
  }

  /** Whatever is stored has been seen on disk, and so may be private. */
  private rowOf(path: string, { stamp, state, ignored }: Entry): [folder: string, ...SqlValue[]] {
    this.privacy.notice(path, versionIn(state), ignored);
    const [folder, name] = keyOf(path);
    return [folder, name, stamp, +(state.kind === "folder"), +ignored, JSON.stringify(state)];
  }

  remove(path: string): void {
    this.db.run("DELETE FROM tree WHERE folder = ? AND name = ?", ...keyOf(path));
    this.uncache(...keyOf(path));
  }

  removeUnder(folder: string): void {
    // "0" is the character after "/".
    const within = folder ? "folder = ? OR (folder > ? AND folder < ?)" : "folder != ?";
    const sql = `SELECT DISTINCT folder FROM tree WHERE ${within}`;
    const values = folder ? [folder, `${folder}/`, `${folder}0`] : ["."];
    for (const row of this.db.rows<{ folder: string }>(sql, ...values)) {
      this.db.run("DELETE FROM tree WHERE folder = ?", row.folder);
      this.dropListing(row.folder);
    }
  }

  private dropListing(folder: string): void {
    this.listings.delete(folder);
    this.touched.add(folder);
  }

  private uncache(folder: string, name: string): Listing | undefined {
    this.touched.add(folder);
    const listing = this.listings.get(folder);
    listing?.folders.delete(name);
    listing?.others.delete(name);
    return listing;
  }

  /** Drops the listings that other processes have changed. */
  refresh(): void {
    const latest = this.db.value<number>("SELECT max(serial) FROM tree_changes") ?? 0;
    if (this.serial !== undefined && latest !== this.serial) {
      const sql = "SELECT folder FROM tree_changes WHERE serial > ?";
      for (const { folder } of this.db.rows<{ folder: string }>(sql, this.serial))
        this.listings.delete(folder);
    }
    this.serial = latest;
  }

  /** Tells other processes which listings this transaction changed. */
  flush(): void {
    if (!this.touched.size) return;
    this.serial = (this.serial ?? 0) + 1;
    for (const folder of this.touched)
      this.db.run("REPLACE INTO tree_changes VALUES (?, ?)", folder, this.serial);
    this.touched.clear();
  }

  reset(): void {
    this.listings.clear();
    this.touched.clear();
    this.serial = undefined;
  }
}
