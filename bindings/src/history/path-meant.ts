import type { Workspace } from "../workspace.js";

/** A path as typed, from the folder `cwd`. One copied from the log, which is from the root, works too. */
export function pathMeant(workspace: Workspace, typed: string, cwd: string | undefined): string {
  const sql = "SELECT 1 FROM edits WHERE path = ? OR (path > ? AND path < ?)";
  const isKnown = (path: string): boolean =>
    !!workspace.site.store.db.value(sql, path, `${path}/`, `${path}0`);
  const fromHere = workspace.locate(typed, cwd);
  return fromHere !== typed && !isKnown(fromHere) && isKnown(typed) ? typed : fromHere;
}
