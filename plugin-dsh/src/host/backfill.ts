import { dirname } from "node:path";
import { importSessions } from "turnback/host";
import { remembered } from "../remembered.js";
import { type Places, workspaceAt } from "./places.js";
import type { HostContext } from "./services.js";

/** Gives a function that adds a session's unrecorded turns from its log, once in each run of DSH. */
export function createBackfill(ctx: HostContext, places: Places): (session: string) => Promise<void> {
  return remembered(async (session: string) => {
    const place = await places.of(session);
    // The logs of its subagents are in folders beside its own.
    const log = ctx.get("sessionPersistence")?.locate?.(place.header)?.path;
    const logs = log === undefined ? undefined : [dirname(dirname(log))];
    await importSessions(workspaceAt(place), { agent: "dsh", session, logs });
  });
}
