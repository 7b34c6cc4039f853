import type { Edit } from "../../generated/engine.js";
import { changedIn, readBlobs } from "../disk/git-objects.js";
import { engine } from "../engine/engine.js";
import type { Site } from "../recorder/site.js";

const MAX_COMMITS = 50;

/** Marks as kept the pending changes that have been committed since this was last called. */
export function keepCommitted({ git, store }: Site): void {
  const offset = git.head()?.offset ?? 0;
  const known = store.meta<number>("reflogOffset") ?? 0;
  if (offset === known) return;
  const commits = engine()
    .commitsIn(git.reflogSince(offset > known ? known : 0))
    .slice(-MAX_COMMITS);
  store.transaction(() => {
    store.setMeta("reflogOffset", offset);
    const since = store.db.value<number>("SELECT min(data ->> 'at') FROM edits WHERE pending") ?? Infinity;
    const pendingAt = (path: string): Edit[] => store.ledger.edits("path = ? AND +pending", path);
    for (const { id, at } of commits.filter((commit) => commit.at + 1000 > since)) {
      const changed = changedIn(git, id).filter(({ path }) => pendingAt(path).length);
      const committed = readBlobs(
        git,
        changed.map(({ blobs }) => blobs[1]),
      );
      const kept = changed.flatMap(({ path, blobs }): Edit[] =>
        engine().keptByCommit(pendingAt(path), at, committed.get(blobs[1]), store.versions),
      );
      store.ledger.saveEdits(kept);
    }
  });
}
