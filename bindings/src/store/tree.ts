import type { State } from "../../generated/engine.js";
import { childOf, nameOf, parentOf } from "../disk/paths.js";
import { UNLISTED } from "../disk/stamp.js";
import type { Privacy } from "./privacy.js";
import type { Database } from "./sqlite.js";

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
    this.write("REPLACE", path, entry);
  }

  /** Leaves an entry that is already there, unless that only says that the path was once absent. */
  add(path: string, entry: Entry): void {
    if (this.write("INSERT OR IGNORE", path, entry)) return;
    if (entry.state.kind === "folder" && this.get(path)?.state.kind === "absent") this.put(path, entry);
  }

  private write(verb: string, path: string, { stamp, state, ignored }: Entry): boolean {
    const [folder, name] = keyOf(path);
    const isFolder = state.kind === "folder";
    const sql = `${verb} INTO tree VALUES (?, ?, ?, ?, ?, ?)`;
    if (!this.db.run(sql, folder, name, stamp, +isFolder, +ignored, JSON.stringify(state))) return false;
    this.privacy.notice(path, state.kind === "file" ? state.hash : undefined, ignored);
    this.uncache(folder, name)?.[isFolder ? "folders" : "others"].set(name, stamp);
    return true;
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
      this.listings.delete(row.folder);
      this.touched.add(row.folder);
    }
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
