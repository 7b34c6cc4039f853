import type { Outcome, ReviewService, Scope, UndoOptions } from "turnback/host";
import type { Forks } from "./forks.js";
import { type Place, workspaceAt } from "./places.js";
import type { Fence } from "./sandbox.js";

/** The review service as one session may use it, with scopes that reach through its forks. */
export function reviewFor(place: Place, forks: Forks, fence: Fence): ReviewService {
  const { header, owner } = place;
  const workspace = workspaceAt(place);
  const { review } = workspace;

  async function fenced<Asked extends UndoOptions>(write: (asked: Asked) => Promise<Outcome>, asked: Asked) {
    const preview = await write({ ...asked, dryRun: true });
    await fence(
      header.id,
      preview.files.map(({ path }) => workspace.resolve(path)),
    );
    return asked.dryRun ? preview : write({ ...asked, expect: asked.expect ?? preview.digest });
  }

  async function widen(scope: Scope): Promise<Scope> {
    // Forks work in one folder, so going back to a point takes back what any of them has done since.
    if (scope?.kind === "since")
      return { ...scope, forks: [...(await forks.family(owner)), ...(scope.forks ?? [])] };
    const isOwn = (scope?.kind === "session" || scope?.kind === "pending") && scope.session === owner.id;
    return isOwn ? { ...scope, inherited: await forks.inheritedTurns(owner, workspace) } : scope;
  }
  const widened = async <Asked extends { scope: Scope }>(asked: Asked) => ({
    ...asked,
    scope: await widen(asked.scope),
  });

  return {
    ...review,
    changes: async (asked) => review.changes(await widened(asked)),
    keep: async (asked) => review.keep(await widened(asked)),
    undo: async (asked) => fenced(review.undo, await widened(asked)),
    redo: (asked) => fenced(review.redo, asked),
  };
}
