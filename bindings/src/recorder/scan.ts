import { childOf } from "../disk/paths.js";
import { stampOf, UNLISTED } from "../disk/stamp.js";
import { stampOfOther } from "./inspect.js";
import type { Site } from "./site.js";
import { Slices } from "./slices.js";

/** Files between two looks at the clock. */
const STRIDE = 512;

/**
 * The paths at or under `starts` whose stamps differ from the stored ones. It takes no lock and reads no
 * file: the observer confirms each suspect. A folder is a suspect if names may have come or gone in it.
 */
export async function scan(site: Site, starts: Iterable<string>, signal: AbortSignal): Promise<Set<string>> {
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

  const slices = new Slices();
  let examined = 0;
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
      const path = childOf(folder, name);
      const stats = disk.statIfAllowed(path);
      if (!stats || stampOfOther(stats) !== stamp) suspects.add(path);
      else if (stats.nlink > 1) watcher?.noteLinks(path, stats);
      if (++examined % STRIDE === 0 && slices.isDue) {
        await slices.pause();
        signal.throwIfAborted();
      }
    }
  }
  return suspects;
}
