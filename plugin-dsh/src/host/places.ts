import { defaultHome, findRoot, OpenWorkspaces, type Workspace } from "turnback/host";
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

export function workspaceAt({ workspace }: Place): Workspace {
  if (!workspace) throw new Error("This session's files are not on the machine that runs DSH.");
  return workspace;
}

/** Finds the place of each session, running or stored. Sessions in one project share a workspace. */
export class Places {
  readonly home = defaultHome();
  private readonly workspaces = new OpenWorkspaces(this.home, true);

  constructor(private readonly ctx: HostContext) {}

  /** Answers for one session come in the order they were asked for, and so do its events. */
  async of(id: string): Promise<Place> {
    const { root, ...headers } = await this.find(id);
    return { ...headers, workspace: root === undefined ? undefined : await this.workspaces.at(root) };
  }

  private readonly find = remembered(
    async (id: string): Promise<Omit<Place, "workspace"> & { root?: string }> => {
      const header = await this.header(id);
      if (header.origin === "subagent" && header.parentSession)
        return { ...(await this.find(header.parentSession)), header };
      const cwd = header.cwd ?? process.cwd();
      return { header, owner: header, root: (await isLocal(this.ctx, cwd)) ? findRoot(cwd) : undefined };
    },
  );

  readonly header = remembered(
    async (id: string) => this.ctx.get("sessions")?.get(id)?.header ?? (await this.stored(id)).meta,
  );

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

  close(): Promise<void> {
    return this.workspaces.close();
  }
}
