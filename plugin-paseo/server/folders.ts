/** What Paseo knows about the folders that agents work in. */
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import type { Paseo } from "@getpaseo/plugin/server";
import { z } from "zod";
import { paseoHome } from "./data.js";

/** With its links resolved, as far as it still exists. */
function resolved(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  return dirname(path) === path ? path : join(resolved(dirname(path)), basename(path));
}

const isWithin = (path: string, folder: string): boolean => join(path, sep).startsWith(join(folder, sep));

/** Whether an agent may be running in the root, above it or below it. In doubt, one may. */
export async function mayBeBusy(paseo: Paseo, root: string): Promise<boolean> {
  const listing = await paseo.agents.list().catch(() => undefined);
  if (!listing || listing.pageInfo.hasMore) return true;
  return listing.entries
    .filter(({ agent }) => agent.status === "running" || agent.status === "initializing")
    .map(({ agent }) => resolved(agent.cwd))
    .some((cwd) => isWithin(cwd, root) || isWithin(root, cwd));
}

const archivedWorktree = z.object({
  cwd: z.string(),
  mainRepoRoot: z.string(),
  isPaseoOwnedWorktree: z.literal(true),
  archivedAt: z.string(),
});

/** The repository that a removed worktree was made from. Only Paseo's own list of workspaces tells. */
export function mainRepositoryOf(root: string): string | undefined {
  const list = join(paseoHome(), "projects", "workspaces.json");
  if (existsSync(root) || !existsSync(list)) return undefined;
  const owner = z
    .array(z.unknown())
    .parse(JSON.parse(readFileSync(list, "utf8")))
    .flatMap((entry) => archivedWorktree.safeParse(entry).data ?? [])
    .find(({ cwd, mainRepoRoot }) => isWithin(resolved(cwd), root) && existsSync(mainRepoRoot));
  return owner && resolved(owner.mainRepoRoot);
}
