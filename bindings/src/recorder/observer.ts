import type { Stats } from "node:fs";
import type { Seen, Sighting, State } from "../../generated/engine.js";
import { childOf, parentOf } from "../disk/paths.js";
import { birthOf, identityOf, trustedStamp, UNLISTED, UNTRUSTED } from "../disk/stamp.js";
import { engine } from "../engine/engine.js";
import type { Entry } from "../store/tree.js";
import { versionIn } from "../store/versions.js";
import { ABSENT, inspect, modeOf, stampOfOther } from "./inspect.js";
import { limits } from "./limits.js";
import { applyIgnoreRules, hideIgnoredHistory } from "./reclassify.js";
import type { Site } from "./site.js";

export class TooManyFiles extends Error {}

/** One look at the disk, inside a transaction: brings the stored tree up to date and tells the core what it saw. */
export class Observer {
  /** Named paths that had never been looked at. */
  readonly unknown: string[] = [];
  private sightings: Sighting[] = [];
  private readonly visited = new Set<string>();
  private readonly listings = new Map<string, Set<string>>();
  private arrivals = 0;

  constructor(private readonly site: Site) {
    site.ignore.expire();
  }

  /** Looks at paths in view that may have changed. */
  checkAll(suspects: Iterable<string>): void {
    const { tree } = this.site.store;
    // Parents first, so that nothing is reached through a folder that has become a link.
    for (const path of [...suspects].sort()) {
      if (!this.visited.has(path) && tree.isListed(parentOf(path))) this.visit(path, 0);
    }
  }

  /**
   * Reads a path afresh and stores its bytes, in view or not. Nothing watches a path out of view, so a
   * difference there can be a call's only if `wasAnnounced`: it was looked at when this call began.
   */
  checkNamed(path: string, wasAnnounced: boolean): State {
    const { store, disk } = this.site;
    const isOutside = engine().isOutside(path);
    let isCovered = !isOutside && store.tree.isListed("");
    let isReachable = true;
    for (const folder of engine().ancestors(path).reverse()) {
      const stats: Stats | undefined | null = isReachable
        ? disk.statExactly(folder, this.listings)
        : undefined;
      isReachable = stats !== undefined;
      if (stats === null) return { kind: "uncaptured", reason: "unreadable" };
      isCovered = this.checkFolderAbove(folder, stats, isCovered, wasAnnounced);
      if (stats && !stats.isDirectory()) return ABSENT;
    }
    const stats = isReachable ? disk.statExactly(path, this.listings) : undefined;
    if (stats === null) return { kind: "uncaptured", reason: "unreadable" };
    if (
      isCovered &&
      !this.visited.has(path) &&
      (stats?.isDirectory() || store.tree.get(path)?.state.kind === "folder")
    ) {
      this.visit(path, 0);
    }
    if (stats?.isDirectory()) return { kind: "folder", mode: modeOf(stats) };

    const known = store.tree.get(path);
    const { ignore } = this.site;
    const sight = isOutside
      ? "visible"
      : ignore.isInView(parentOf(path))
        ? ignore.sight(path, false)
        : "ignored";
    const found = stats
      ? inspect(disk, path, stats, sight, true)
      : { stamp: UNTRUSTED, state: ABSENT, ignored: sight !== "visible" };
    if (found.bytes && found.state.kind === "file")
      store.versions.repair(found.state.hash, found.bytes, versionIn(known?.state));
    if (!known && !isCovered) this.unknown.push(path);
    if (isCovered || known)
      this.note(path, known, found, stats?.ctimeMs, { unwatched: !isCovered && !wasAnnounced });
    store.tree.put(path, found);
    this.visited.add(path);
    return found.state as State;
  }

  /** Returns whether the scan covers what lies in the folder. */
  private checkFolderAbove(
    folder: string,
    stats: Stats | undefined,
    isCovered: boolean,
    wasAnnounced: boolean,
  ): boolean {
    const { tree } = this.site.store;
    const known = tree.get(folder);
    if (known?.state.kind === "folder" && stats?.isDirectory()) return isCovered && known.stamp !== UNLISTED;
    if (isCovered && !this.visited.has(folder)) this.visit(folder, 0);
    if (!stats) {
      if (!tree.get(folder)) tree.put(folder, { stamp: UNTRUSTED, state: ABSENT, ignored: false });
      return isCovered;
    }
    const isListed = isCovered && tree.isListed(folder);
    if (!isListed && known?.state.kind === "absent" && stats.isDirectory()) {
      if (!isCovered) tree.remove(folder);
      const state: State = { kind: "folder", mode: modeOf(stats) };
      if (wasAnnounced) this.note(folder, known, { ...known, state, ignored: false }, stats.ctimeMs);
    }
    return isListed;
  }

  /** `arrivedAt` dates a folder above that is new: files moved in with it keep their old ctime. */
  private visit(path: string, arrivedAt: number): void {
    const { disk, ignore, store } = this.site;
    this.visited.add(path);
    const known = store.tree.get(path);
    const stats = disk.statExactly(path, this.listings);
    if (stats === null) return;
    if (known?.state.kind === "folder" && stats?.isDirectory()) {
      this.visitFolder(path, stats, known, arrivedAt);
      return;
    }
    if (!stats) {
      this.remove(path, known);
      return;
    }
    this.site.watcher?.noteLinks(path, stats);
    if (known?.stamp === stampOfOther(stats)) return;
    const isNew = !known || known.state.kind === "absent";
    // Its folder is going out of view in this very look.
    if (isNew && !ignore.isInView(parentOf(path))) return;
    if (isNew && ++this.arrivals > limits().maxFiles) throw new TooManyFiles();

    const found = inspect(disk, path, stats, ignore.sight(path, stats.isDirectory()));
    const hash = versionIn(found.state);
    const isUnheardOf = isNew && hash && stats.nlink === 1 && !store.versions.has(hash);
    if (found.bytes && hash) store.versions.put(hash, found.bytes, versionIn(known?.state));
    if (known) this.clearUnder(path, known, found);
    const at = Math.max(stats.ctimeMs, arrivedAt);
    this.note(path, known, found, at, {
      folderMode: stats.isDirectory() ? modeOf(stats) : undefined,
      born: isUnheardOf ? birthOf(stats) : undefined,
      ...(isNew && { identity: identityOf(stats) }),
    });
    store.tree.put(path, found);
    if (found.state.kind === "folder" && known?.state.kind !== "hidden") this.list(path, stats, at);
  }

  private visitFolder(path: string, stats: Stats, known: Entry, arrivedAt: number): void {
    if (known.stamp === UNLISTED) return;
    const state: State = { kind: "folder", mode: modeOf(stats) };
    if (path) this.note(path, known, { ...known, state }, stats.ctimeMs);
    this.site.store.tree.put(path, { ...known, state, stamp: UNTRUSTED });
    this.list(path, stats, arrivedAt);
  }

  /** Visits what has come into or gone from a folder. One that cannot be read keeps its entries. */
  private list(folder: string, stats: Stats, arrivedAt: number): void {
    const { disk, store, watcher } = this.site;
    watcher?.watch(folder);
    const stamp = trustedStamp(stats, Date.now());
    const names = disk.names(folder);
    if (!names) return;
    store.tree.put(folder, { stamp, state: { kind: "folder", mode: modeOf(stats) }, ignored: false });
    const { folders, others } = store.tree.listing(folder);
    const present = new Set(names);
    const gone = [...folders.keys(), ...others.keys()].filter((name) => !present.has(name));
    const come = names.filter((name) => !folders.has(name) && !others.get(name));
    for (const name of [...gone, ...come]) {
      const path = childOf(folder, name);
      if (!this.visited.has(path)) this.visit(path, arrivedAt);
    }
  }

  private remove(path: string, known: Entry | undefined): void {
    if (!known) return;
    this.visited.add(path);
    const absent = { stamp: UNTRUSTED, state: ABSENT, ignored: known.ignored };
    this.clearUnder(path, known, absent);
    if (!path) return;
    this.note(path, known, absent, undefined);
    this.site.store.tree.remove(path);
  }

  /** The folder that was at `path` is no longer there. */
  private clearUnder(path: string, known: Entry, found: Entry): void {
    const { tree } = this.site.store;
    if (known.state.kind === "folder") {
      for (const child of tree.children(path)) this.remove(child, tree.get(child));
    } else if (known.state.kind === "hidden" && found.state.kind !== "hidden") {
      tree.removeUnder(path);
    }
  }

  private note(
    path: string,
    known: Entry | undefined,
    found: Entry,
    at: number | undefined,
    more?: Partial<Sighting>,
  ): void {
    const [before, after] = [known?.state ?? ABSENT, found.state];
    this.sightings.push({
      path,
      before: before.kind === "hidden" ? undefined : before,
      after: after.kind === "hidden" ? undefined : after,
      restamped: known?.stamp !== found.stamp,
      folderMode: undefined,
      identity: before.kind === "hidden" ? before.identity : undefined,
      at: Math.min(at === undefined || after.kind === "absent" ? this.removedAt(path) : at, Date.now()),
      ignored: found.ignored,
      unwatched: false,
      born: undefined,
      ...more,
    });
  }

  /** A removal leaves its date on the nearest folder that is still there. */
  private removedAt(path: string): number {
    const stats = this.site.disk.statIfAllowed(parentOf(path));
    return stats?.ctimeMs ?? (parentOf(path) ? this.removedAt(parentOf(path)) : Date.now());
  }

  /** What has changed since the last call of this. */
  takeSeen(): Seen[] {
    if (!this.sightings.length) return [];
    const { seen, rulesChangedIn, revealed } = engine().differences(this.sightings);
    this.sightings = [];
    for (const folder of rulesChangedIn) applyIgnoreRules(this.site, folder);
    if (rulesChangedIn.length) {
      const files = seen.filter(({ before }) => before.kind === "file").map(({ path }) => path);
      hideIgnoredHistory(this.site, files);
    }
    for (const path of revealed) this.site.store.privacy.add(path);
    return seen;
  }
}
