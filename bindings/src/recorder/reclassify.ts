import { engine } from "../engine/engine.js";
import { inspect } from "./inspect.js";
import type { Site } from "./site.js";

/** Moves paths into and out of view after the ignore rules of a folder changed. None of that is a change. */
export function applyIgnoreRules(site: Site, folder: string): void {
  const { disk, ignore, store } = site;
  if (!store.tree.isListed(folder)) return;
  for (const path of store.tree.children(folder)) {
    const known = store.tree.get(path);
    if (!known) continue;
    const isHidden = known.state.kind === "hidden";
    const stats = isHidden || known.state.kind === "folder" ? disk.statIfAllowed(path) : undefined;
    const sight = ignore.sight(path, stats?.isDirectory() ?? known.state.kind === "folder");
    const ignored = sight !== "visible";
    if (ignored === known.ignored) {
      if (known.state.kind === "folder") applyIgnoreRules(site, path);
    } else if (stats) {
      store.tree.removeUnder(path);
      const found = inspect(disk, path, stats, sight);
      if (found.bytes && found.state.kind === "file") store.versions.put(found.state.hash, found.bytes);
      store.tree.put(path, found);
    } else {
      store.tree.put(path, { ...known, ignored });
    }
  }
}

/** Whether the path's contents must reach no export and no agent. The record may not know of a new rule yet. */
export function isPrivate({ ignore, store }: Site, path: string): boolean {
  return store.isPrivate(path) || (path !== "" && ignore.ignoresFile(path));
}

/** A file that is gone lives on in the history, so a new rule must make it private too. */
export function hideIgnoredHistory({ ignore, store }: Site, unsaved: string[] = []): void {
  const recorded = store.db.records<string>("SELECT DISTINCT json_quote(path) AS data FROM timeline");
  for (const path of [...recorded, ...unsaved]) {
    if (!engine().isOutside(path) && ignore.ignoresFile(path)) store.privacy.add(path);
  }
}

/** Applies a change to the exclude files, which no scan or watcher sees. */
export function applyExcludes(site: Site): void {
  const excludes = site.ignore.currentExcludes();
  if (excludes === (site.store.meta<string>("excludes") ?? "")) return;
  site.store.setMeta("excludes", excludes);
  applyIgnoreRules(site, "");
  hideIgnoredHistory(site);
}
