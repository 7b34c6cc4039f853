import {
  type Counts,
  findRecordedRoot,
  messageOf,
  type Outcome,
  type ReviewService,
  type Scope,
  serve,
  type UndoOptions,
} from "turnback/host";
import type { Answer, Exchange, Opened, Request } from "../channel.js";
import { type Place, type Places, workspaceAt } from "./places.js";
import { quietly } from "./quietly.js";
import type { Fence } from "./sandbox.js";

/** Answers the page. */
export function createExchange(
  places: Places,
  fence: Fence,
  backfill: (session: string) => Promise<void>,
): Exchange {
  async function open({ header, owner, workspace }: Place): Promise<Opened> {
    const lineage = await places.lineage(owner);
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
    const { cwd } = await places.header(session);
    if (!cwd || !findRecordedRoot(cwd, places.home)) return null;
    const set = await (await places.of(session)).workspace?.review.changes({
      scope: { kind: "session", session },
    });
    return set ? { added: set.added, removed: set.removed, approximate: set.approximate } : null;
  }

  /** The review service, as this session may use it. */
  function reviewFor(place: Place): ReviewService {
    const { header, owner } = place;
    const workspace = workspaceAt(place);
    const { review } = workspace;

    async function fenced<Asked extends UndoOptions>(
      write: (asked: Asked) => Promise<Outcome>,
      asked: Asked,
    ) {
      const preview = await write({ ...asked, dryRun: true });
      await fence(
        header.id,
        preview.files.map(({ path }) => workspace.resolve(path)),
      );
      return asked.dryRun ? preview : write({ ...asked, expect: asked.expect ?? preview.digest });
    }

    /** Going back to an inherited turn also takes back what the forks since then have done. */
    async function throughForks(scope: Scope): Promise<Scope> {
      if (scope?.kind !== "since") return scope;
      const [turn] = await review.log({ turn: scope.turn });
      const ids = (await places.lineage(owner)).map(({ id }) => id);
      return { ...scope, forks: ids.slice(0, Math.max(ids.indexOf(turn?.session ?? ""), 0)) };
    }

    return {
      ...review,
      undo: async (asked) => fenced(review.undo, { ...asked, scope: await throughForks(asked.scope) }),
      redo: (asked) => fenced(review.redo, asked),
    };
  }

  async function answer({ session, method, request }: Request): Promise<unknown> {
    if (method === "totals") return totals(session);
    const place = await places.of(session);
    if (method === "open") return open(place);
    if (method === "resolve") return workspaceAt(place).resolve(String(request));
    return serve(reviewFor(place))(method, request);
  }

  const settle = (request: Request): Promise<Answer> =>
    answer(request).then(
      (value) => ({ value }),
      (error) => ({ error: messageOf(error) }),
    );
  return (requests) => Promise.all(requests.map(settle));
}
