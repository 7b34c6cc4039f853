/** Git can bring back a change that was undone, from a stash or a commit. Then it is no longer undone. */
import type { Plan, PlanHost } from "../../generated/engine.js";
import { engine } from "../engine/engine.js";
import type { Site } from "../recorder/site.js";

const KEY = "comebacks";
const MAX_UNDOS = 20;
/** Every command checks these, so a large change is followed by some of its files. */
const MAX_PATHS = 100;

interface Awaited {
  undo: number;
  /** The latest edit at the time of the undo. */
  edit: number;
  paths: string[];
  stamps: string;
}

const awaited = ({ store }: Site): Awaited[] => store.meta<Awaited[]>(KEY) ?? [];

function follow({ disk }: Site, undo: number, edit: number, all: string[]): Awaited {
  const paths = all.slice(0, MAX_PATHS);
  return { undo, edit, paths, stamps: disk.stamps(paths) };
}

export function awaitComeback(site: Site, undo: number, { comebackPaths }: Plan): void {
  if (!comebackPaths.length) return;
  const latest = follow(site, undo, site.store.ledger.next("edits") - 1, comebackPaths);
  site.store.setMeta(KEY, [...awaited(site), latest].slice(-MAX_UNDOS));
}

export function mayHaveComeBack(site: Site): boolean {
  return awaited(site).some(({ paths, stamps }) => site.disk.stamps(paths) !== stamps);
}

/** The marks stay, so that a redo still means the undo that the user made last. */
export function reopenComebacks(site: Site, host: PlanHost): void {
  const { ledger, undos } = site.store;
  const remaining = awaited(site).flatMap((entry) => {
    const stored = undos.marks([entry.undo]);
    const marks = stored.map(({ mark }) => mark);
    const edits = ledger.editsById(marks.map(({ edit }) => edit));
    const { reopened, paths } = engine().comebacks(
      edits,
      marks,
      ledger.edits("undo = ?", entry.undo),
      entry.edit,
      host,
    );
    ledger.saveEdits(reopened);
    const ids = new Set(reopened.map(({ id }) => id));
    undos.silence(stored.filter(({ mark }) => ids.has(mark.edit)));
    return paths.length ? follow(site, entry.undo, entry.edit, paths) : [];
  });
  site.store.setMeta(KEY, remaining);
}
