import { engine } from "../engine/engine.js";
import type { Workspace } from "../workspace.js";

/**
 * At a prompt of a forked session: what the user has undone, since the prompt before, of the turns it inherits.
 * `lineage` is the fork and then those it descends from. `earlier` are the keys of its turns so far, oldest first.
 */
export function forkNote({ site }: Workspace, lineage: string[], earlier: string[]): string | undefined {
  const { ledger, undos } = site.store;
  const turns = earlier.flatMap(
    (key) => lineage.map((session) => ledger.turnByKey(session, key)).find(Boolean) ?? [],
  );
  const inherited = turns.filter(({ session }) => session !== lineage[0]).map(({ turn }) => turn);
  return engine().noteForAgent(undos.marksSince(turns.at(-1)?.startedAt ?? 0, inherited));
}
