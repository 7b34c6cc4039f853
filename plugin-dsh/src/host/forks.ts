/** How sessions descend from each other. A fork's log begins with copies of events older than itself. */
import type { Workspace } from "turnback/host";
import type { SessionHeader } from "../dsh.js";
import { listStored } from "../releases.js";
import { remembered } from "../remembered.js";
import type { Places } from "./places.js";
import type { HostContext } from "./services.js";

export class Forks {
  constructor(
    private readonly ctx: HostContext,
    private readonly places: Places,
  ) {}

  /** The session, then those it was forked from, as far as their logs still exist. */
  async lineage(header: SessionHeader): Promise<SessionHeader[]> {
    const isFork = header.parentSession || header.isSeeded;
    const parent = isFork && (await this.parentOf(header.id).catch(() => undefined));
    return [header, ...(parent ? await this.lineage(parent) : [])];
  }

  /** All sessions that share its first turn: ancestors, their other forks, and its own. */
  async family(header: SessionHeader): Promise<string[]> {
    const lineage = (await this.lineage(header)).map(({ id }) => id);
    const family = new Set(lineage);
    for (const other of await this.neighbours(header)) {
      if ((await this.lineage(other)).some(({ id }) => lineage.includes(id))) family.add(other.id);
    }
    return [...family];
  }

  /** Turnback's numbers for the turns that the session inherits. */
  async inheritedTurns(header: SessionHeader, { review }: Workspace): Promise<number[]> {
    const turns: number[] = [];
    let [child, last] = [header, Infinity];
    for (const parent of (await this.lineage(header)).slice(1)) {
      last = Math.min(last, (await this.lastInherited(child.id))?.data.turn ?? 0);
      const log = await review.log({ session: parent.id });
      turns.push(...log.filter(({ key }) => Number(key) <= last).map(({ turn }) => turn));
      child = parent;
    }
    return turns;
  }

  /** The start of the last turn that it inherits. */
  private readonly lastInherited = remembered(async (id: string) => {
    const { meta, events } = await this.places.stored(id);
    return events.findLast(({ type, time }) => type === "turn/start" && time < meta.createdAt);
  });

  /** From 0.2.1 a fork does not name its parent. That is the session which itself logged its last turn. */
  private readonly parentOf = remembered(async (id: string): Promise<SessionHeader | undefined> => {
    const header = await this.places.header(id);
    if (header.parentSession) return this.places.header(header.parentSession);
    const start = await this.lastInherited(id);
    if (!start) return undefined;
    const older = (await this.neighbours(header)).filter(({ createdAt }) => createdAt <= start.time);
    for (const candidate of older.sort((one, other) => other.createdAt - one.createdAt)) {
      const log = await this.places.stored(candidate.id).catch(() => undefined);
      if (log?.events.some(({ seq, time }) => seq === start.seq && time === start.time)) return candidate;
    }
    return undefined;
  });

  private async neighbours({ cwd }: SessionHeader): Promise<SessionHeader[]> {
    const persistence = this.ctx.get("sessionPersistence");
    const all = persistence ? await listStored(persistence) : [];
    return all.filter((other) => other.cwd === cwd && other.origin !== "subagent");
  }
}
