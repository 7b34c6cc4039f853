import { findRoot, openWorkspace, type Workspace } from "turnback/host";
import type { SessionHeader } from "../dsh.js";
import { readStored } from "../releases.js";
import { remembered } from "../remembered.js";
import { isLocal } from "./locality.js";
import type { HostContext, StoredSession } from "./services.js";

/** Where a DSH session's work is recorded. */
export interface Place {
  header: SessionHeader;
  /** The session itself or, for a subagent, the one at the top that started it. */
  owner: SessionHeader;
  /** Missing if the files are not on this machine. */
  workspace?: Workspace;
}

/** Finds the place of each session, running or stored. Sessions in one project share a workspace. */
export class Places {
  private readonly workspaces = new Map<string, Workspace>();

  constructor(private readonly ctx: HostContext) {}

  /** Always the same promise, so what is chained to it runs in the order of the host's events. */
  readonly of = remembered(async (id: string): Promise<Place> => {
    const header = await this.header(id);
    if (header.origin === "subagent" && header.parentSession)
      return { ...(await this.of(header.parentSession)), header };
    const cwd = header.cwd ?? process.cwd();
    return { header, owner: header, workspace: (await isLocal(this.ctx, cwd)) ? this.open(cwd) : undefined };
  });

  /** The session, then those it was forked from, as far as their logs still exist. */
  async lineage(header: SessionHeader): Promise<SessionHeader[]> {
    const parent = header.parentSession && (await this.header(header.parentSession).catch(() => undefined));
    return [header, ...(parent ? await this.lineage(parent) : [])];
  }

  async stored(id: string): Promise<StoredSession> {
    const persistence = this.ctx.get("sessionPersistence");
    if (!persistence) throw new Error(`DSH keeps no log of session ${id}.`);
    return readStored(persistence, id);
  }

  readonly header = remembered(
    async (id: string) => this.ctx.get("sessions")?.get(id)?.header ?? (await this.stored(id)).meta,
  );

  private open(cwd: string): Workspace {
    const root = findRoot(cwd);
    const workspace = this.workspaces.get(root) ?? openWorkspace(root, { resident: true });
    this.workspaces.set(root, workspace);
    return workspace;
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.workspaces.values()].map((workspace) => workspace.close()));
  }
}
