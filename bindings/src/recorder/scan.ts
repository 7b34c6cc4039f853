import { childOf } from "../disk/paths.js";
import { stampOf, UNLISTED } from "../disk/stamp.js";
import { Sieve } from "./sieve.js";
import type { Site } from "./site.js";
import { Slices } from "./slices.js";

/**
 * The paths at or under `starts` whose stamps differ from the stored ones. It takes no lock and reads no
 * file: the observer confirms each suspect. A folder is a suspect if names may have come or gone in it.
 */
export async function scan(
  site: Site,
  starts: Iterable<string>,
  signal: AbortSignal,
  slices = new Slices(),
): Promise<Set<string>> {
  const { disk, watcher } = site;
  const { tree } = site.store;
  const suspects = new Set<string>();
  const pending: [folder: string, stamp: number][] = [];
  tree.refresh();
  for (const path of starts) {
    const known = tree.get(path);
    if (known?.state.kind === "folder") pending.push([path, known.stamp]);
    else suspects.add(path);
  }

  const sieve = new Sieve(site, suspects);
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [folder, folderStamp] = next;
    if (folderStamp === UNLISTED) continue;
    watcher?.watch(folder);
    const folderStats = disk.statIfAllowed(folder);
    if (!folderStats || stampOf(folderStats) !== folderStamp) suspects.add(folder);
    if (!folderStats?.isDirectory()) continue;

    const { folders, others } = tree.listing(folder);
    for (const [name, stamp] of folders) pending.push([childOf(folder, name), stamp]);
    for (const [name, stamp] of others) {
      if (sieve.add(childOf(folder, name), stamp) && slices.isDue) {
        await slices.pause();
        signal.throwIfAborted();
      }
    }
  }
  sieve.finish();
  return suspects;
}
