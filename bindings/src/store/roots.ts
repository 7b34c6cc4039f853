import { existsSync, readdirSync, realpathSync } from "node:fs";
import { join, sep } from "node:path";
import { findRecordedRoot } from "../root.js";
import { DATABASE_FILE, storesFolder } from "./location.js";
import { Database } from "./sqlite.js";

/** A store's folder is named after its root, so the answer never changes. */
const knownRoots = new Map<string, string>();

/** The root whose history is in this folder. Nothing if that cannot be read. */
export function rootOfStore(folder: string): string | undefined {
  const path = join(folder, DATABASE_FILE);
  if (!existsSync(path)) return undefined;
  if (knownRoots.has(folder)) return knownRoots.get(folder);
  let db: Database | undefined;
  try {
    db = new Database(path);
    const root = db.record<string>("SELECT value FROM meta WHERE key = 'root'");
    if (root !== undefined) knownRoots.set(folder, root);
    return root;
  } catch {
    return undefined;
  } finally {
    db?.close();
  }
}

/** The roots with a history that bear on a folder: the one it belongs to, and all that lie inside it. */
export function recordedRootsAround(folder: string, home: string): string[] {
  const stores = storesFolder(home);
  if (!existsSync(stores)) return [];
  const inside = join(realpathSync.native(folder), sep);
  const below = readdirSync(stores)
    .flatMap((name) => rootOfStore(join(stores, name)) ?? [])
    .filter((root) => root.startsWith(inside) && existsSync(root));
  return [...new Set([findRecordedRoot(folder, home) ?? [], below].flat())];
}
