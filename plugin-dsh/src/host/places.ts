import { defaultHome, findRoot, OpenWorkspaces, type Workspace } from "turnback/host";
import type { SessionHeader } from "../dsh.js";
import { isMove, presentFolder, readStored } from "../releases.js";
import { remembered } from "../remembered.js";
import { isLocal } from "./locality.js";
import type { HostContext, StoredSession } from "./services.js";

/** Where a DSH session's work is recorded. */
export interface Place {
  header: SessionHeader;
  /** The session itself or, for a subagent, the one at the top that started it. */
  owner: SessionHeader;
  /** The folder that it works in now. */
  cwd: string;
  /** Missing if the files are not on this machine. */
  workspace?: Workspace;
}

export function workspaceAt({ workspace }: Place): Workspace {
  if (!workspace) throw new Error("This session's files are not on the machine that runs DSH.");
  return workspace;
}

/** Finds the place of each session, running or stored. Sessions in one repository share a workspace. */
export class Places {
  readonly home = defaultHome();
  readonly workspaces = new OpenWorkspaces(this.home, true);

  constructor(private readonly ctx: HostContext) {}

  async of(id: string): Promise<Place> {
    const header = await this.header(id);
    const cwd = await this.folder(id);
    const root = await this.rootOf(cwd);
    const workspace = root === undefined ? undefined : await this.workspaces.at(root);
    return { header, owner: await this.ownerOf(header), cwd, workspace };
  }

  async header(id: string): Promise<SessionHeader> {
    return (this.ctx.get("sessions")?.get(id) ?? (await this.atRest(id))).header;
  }

  async folder(id: string): Promise<string> {
    const session = this.ctx.get("sessions")?.get(id);
    if (session) this.atRest.forget(id);
    return (session ? presentFolder(this.ctx, session) : (await this.atRest(id)).cwd) ?? process.cwd();
  }

  private async ownerOf(header: SessionHeader): Promise<SessionHeader> {
    const parent = header.origin === "subagent" && header.parentSession;
    return parent ? this.ownerOf(await this.header(parent)) : header;
  }

  private readonly rootOf = remembered(async (cwd: string) =>
    (await isLocal(this.ctx, cwd)) ? findRoot(cwd) : undefined,
  );

  /** A session that DSH has not loaded. */
  private readonly atRest = remembered(async (id: string) => {
    const { meta, events } = await this.stored(id);
    return { header: meta, cwd: events.findLast(({ type }) => isMove(type))?.data.cwd ?? meta.cwd };
  });

  async stored(id: string): Promise<StoredSession> {
    const persistence = this.ctx.get("sessionPersistence");
    if (!persistence) throw new Error(`DSH keeps no log of session ${id}.`);
    return readStored(persistence, id);
  }
}
