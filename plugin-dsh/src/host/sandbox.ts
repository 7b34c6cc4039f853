import { realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { isAbsolute, relative, sep } from "node:path";
import type { Places } from "./places.js";
import type { Execution, HostContext, Policy } from "./services.js";

/** Throws unless the session's permission mode lets it write these absolute paths. */
export type Fence = (session: string, paths: string[]) => Promise<void>;

function isWithin(path: string, folder: string): boolean {
  const way = relative(realpathSync.native(folder), path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

/** The folder that DSH's sandbox keeps a command in. Two projects in one repository are told apart by it. */
export function confinementOf(
  ctx: HostContext,
  { name, arguments: args, agent }: Execution,
): string | undefined {
  const asksForMore = (args as { sandbox_permissions?: unknown } | null)?.sandbox_permissions !== undefined;
  if (name !== "bash" || asksForMore) return undefined;
  const policy = ctx.get("sandboxPolicy")?.resolve({ session: agent?.session });
  if (policy?.mode !== "workspace-write") return undefined;
  // All of the temporary folder is writable.
  return isWithin(policy.workspaceRoot, tmpdir()) ? undefined : policy.workspaceRoot;
}

/** DSH's file service cannot delete, rename or write bytes, so Turnback writes and applies DSH's rule itself. */
export function createFence(ctx: HostContext, places: Places): Fence {
  async function policyOf(id: string): Promise<Policy | undefined> {
    const policies = ctx.get("sandboxPolicy");
    const session = ctx.get("sessions")?.get(id);
    if (!policies || session) return policies?.resolve({ session });
    const { meta, events } = await places.stored(id);
    const policy = policies.resolve({
      mode: events.findLast(({ type }) => type === "sandbox/mode")?.data.mode,
    });
    return { mode: policy.mode, workspaceRoot: meta.cwd ?? policy.workspaceRoot };
  }

  return async (session, paths) => {
    const policy = await policyOf(session);
    if (!policy || policy.mode === "danger-full-access") return;
    const writable = policy.mode === "workspace-write" ? [policy.workspaceRoot, tmpdir()] : [];
    const denied = paths.find((path) => !writable.some((folder) => isWithin(path, folder)));
    if (denied === undefined) return;
    const rule = `This session's permission mode, ${policy.mode}, does not allow writing ${denied}`;
    const wayOn = "Enter /permission danger-full-access and try again, or run turnback undo in a terminal.";
    throw new Error(`${rule}. Nothing was written. ${wayOn}`);
  };
}
