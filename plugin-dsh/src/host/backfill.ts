import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { importSessions } from "turnback/host";
import type { SessionHeader } from "../dsh.js";
import { remembered } from "../remembered.js";
import { type Places, workspaceAt } from "./places.js";
import type { HostContext } from "./services.js";

/** The folder that holds the session's log, and its subagents' beside it. Later releases do not tell. */
function projectLogs(ctx: HostContext, header: SessionHeader): string[] {
  const log = ctx.get("sessionPersistence")?.locate?.(header)?.path;
  if (log !== undefined) return [dirname(dirname(log))];
  const all = ctx.get("dshHomePath")?.("sessions");
  const projects = all && existsSync(all) ? readdirSync(all).map((name) => join(all, name)) : [];
  return projects.filter((project) => existsSync(join(project, header.id)));
}

/** Gives a function that adds a session's unrecorded turns from its log, once in each run of DSH. */
export function createBackfill(ctx: HostContext, places: Places): (session: string) => Promise<void> {
  return remembered(async (session: string) => {
    const place = await places.of(session);
    await importSessions(workspaceAt(place), { agent: "dsh", session, logs: projectLogs(ctx, place.header) });
  });
}
