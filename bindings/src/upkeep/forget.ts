import { stampOf } from "../disk/stamp.js";
import type { Recorder } from "../recorder/recorder.js";
import type { Site } from "../recorder/site.js";
import { removeEdits, removeUnnamedVersions, TREE_PATH } from "./sweep.js";

export interface Forgotten {
  edits: number;
  versions: number;
  /** Other paths whose history holds some of the same bytes, which therefore stay. */
  sharedWith: string[];
}

/** Erases the history of a file or folder, its present contents included, from the database's pages too. */
export function forget({ disk, store }: Site, recorder: Recorder, path: string): Forgotten {
  const { db, tree } = store;
  // "0" is the character after "/".
  const within = "(path = ? OR (path > ? AND path < ?))";
  const bounds = [path, `${path}/`, `${path}0`];
  const everywhere = `SELECT path, before AS hash FROM edits UNION SELECT path, after FROM edits
    UNION SELECT ${TREE_PATH}, state ->> 'hash' FROM tree`;

  const forgotten = recorder.exclusively(() => {
    const held = db.rows<{ path: string; hash: string }>(
      `SELECT * FROM (${everywhere}) WHERE hash NOT NULL AND ${within}`,
      ...bounds,
    );
    const edits = removeEdits(store, within, ...bounds);
    for (const file of new Set(held.map((row) => row.path))) {
      const known = tree.get(file);
      if (known?.state.kind !== "file") continue;
      // With its true stamp it is not read again until it changes, and that change shows as not captured.
      const stats = disk.statIfAllowed(file);
      if (stats)
        tree.put(file, {
          ...known,
          stamp: stampOf(stats),
          state: { kind: "uncaptured", reason: "noSnapshot" },
        });
      else tree.remove(file);
    }
    removeUnnamedVersions(store);
    const hashes = [...new Set(held.map(({ hash }) => hash))];
    const sharing = `SELECT DISTINCT path FROM (${everywhere}) WHERE hash IN (SELECT value FROM json_each(?))`;
    const sharedWith = db.rows<{ path: string }>(sharing, JSON.stringify(hashes)).map((row) => row.path);
    return { edits, versions: hashes.length, sharedWith };
  });
  if (forgotten.edits + forgotten.versions) store.compact();
  return forgotten;
}
