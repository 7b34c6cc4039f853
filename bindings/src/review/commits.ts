import type { Edit } from "../../generated/engine.js";
import { spellName } from "../disk/disk.js";
import type { Git } from "../disk/git.js";
import { engine } from "../engine/engine.js";
import type { Site } from "../recorder/site.js";

const MAX_COMMITS = 50;

/** Each path that a commit changed, with the id of its blob; all zeros if it was deleted. */
function changedIn(git: Git, commit: string): Map<string, string> {
  const raw = git.run(["diff-tree", "-r", "-z", "--root", "--no-commit-id", "--no-renames", commit]);
  const fields = raw?.toString("latin1").split("\0") ?? [];
  const blobs = new Map<string, string>();
  for (let index = 0; index + 1 < fields.length; index += 2) {
    blobs.set(
      spellName(Buffer.from(fields[index + 1] as string, "latin1")),
      fields[index]?.split(" ")[3] ?? "",
    );
  }
  return blobs;
}

function readBlobs(git: Git, ids: string[]): Map<string, Buffer> {
  const output = git.run(["cat-file", "--batch"], `${ids.join("\n")}\n`) ?? Buffer.alloc(0);
  const blobs = new Map<string, Buffer>();
  for (let offset = 0; offset < output.length; ) {
    const end = output.indexOf("\n", offset);
    const [id = "", , size] = output.toString("latin1", offset, end).split(" ");
    offset = end + 1;
    if (size === undefined) continue;
    blobs.set(id, output.subarray(offset, offset + Number(size)));
    offset += Number(size) + 1;
  }
  return blobs;
}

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
      const changed = [...changedIn(git, id)].filter(([path]) => pendingAt(path).length);
      const blobs = changed.length
        ? readBlobs(
            git,
            changed.map(([, blob]) => blob),
          )
        : new Map<string, Buffer>();
      const kept = changed.flatMap(([path, blob]): Edit[] =>
        engine().keptByCommit(pendingAt(path), at, blobs.get(blob), store.versions),
      );
      store.ledger.saveEdits(kept);
    }
  });
}
