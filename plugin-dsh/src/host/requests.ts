import { type Counts, findRecordedRoot, messageOf, serve } from "turnback/host";
import { totalsOf } from "turnback/view/totals";
import type { Answer, Exchange, Opened, Request } from "../channel.js";
import type { Forks } from "./forks.js";
import { type Place, type Places, workspaceAt } from "./places.js";
import { quietly } from "./quietly.js";
import type { Fence } from "./sandbox.js";
import { reviewFor } from "./session-review.js";

/** Answers the page. */
export function createExchange(
  places: Places,
  forks: Forks,
  fence: Fence,
  backfill: (session: string) => Promise<void>,
): Exchange {
  async function open({ header, owner, workspace }: Place): Promise<Opened> {
    const lineage = await forks.lineage(owner);
    // The page does not wait: its rows fill in as the turns arrive.
    if (workspace) void quietly(() => Promise.all(lineage.map(({ id }) => backfill(id))));
    return {
      local: workspace !== undefined,
      subagent: header !== owner,
      lineage: lineage.map(({ id, createdAt }) => ({ id, createdAt })),
    };
  }

  /** For the list of sessions, which must not start a history in every folder that it names. */
  async function totals(session: string): Promise<Counts | null> {
    if (!findRecordedRoot(await places.folder(session), places.home)) return null;
    const review = reviewFor(await places.of(session), forks, fence);
    const scope = { kind: "session", session } as const;
    return totalsOf(await review.changes({ scope }), scope);
  }

  /** The end of the turn before the one that starts at `seq`. The page may not have loaded it. */
  async function endBefore(session: string, seq: number): Promise<number> {
    const { events } = await places.stored(session);
    const end = events.findLast((event) => event.type === "turn/end" && event.seq < seq);
    if (!end) throw new Error("No turn ends above this row.");
    return end.seq;
  }

  async function answer({ session, method, request }: Request): Promise<unknown> {
    if (method === "totals") return totals(session);
    if (method === "endBefore") return endBefore(session, Number(request));
    const place = await places.of(session);
    if (method === "open") return open(place);
    if (method === "resolve") return workspaceAt(place).resolve(String(request));
    return serve(reviewFor(place, forks, fence))(method, request);
  }

  const settle = (request: Request): Promise<Answer> =>
    answer(request).then(
      (value) => ({ value }),
      (error) => ({ error: messageOf(error), kind: error?.kind }),
    );
  return (requests) => Promise.all(requests.map(settle));
}
