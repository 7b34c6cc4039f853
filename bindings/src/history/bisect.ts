import type { BisectMove, State, Step, Trial } from "../../generated/engine.js";
import { isUnderAny } from "../disk/paths.js";
import { engine } from "../engine/engine.js";
import type { Store } from "../store/store.js";
import { TREE_PATH } from "../upkeep/sweep.js";
import type { Workspace } from "../workspace.js";
import { type Layout, Scratch } from "./scratch.js";

/** Edits that were seen on this workspace's disk. */
const SEEN = `NOT data ->> 'echo' AND NOT data ->> 'fragment' AND path NOT GLOB '/*'
  AND (SELECT data ->> 'source' FROM turns WHERE turns.turn = edits.turn) IS NULL`;

export interface BisectOptions {
  /** Files and folders that stay as they are now at every step, such as a new test. */
  keep: string[];
  /** Judges the copy, which holds the workspace as it was at `steps[index]`. */
  trial(scratch: Scratch, steps: Step[], index: number): Promise<Trial>;
}

export interface Bisection {
  steps: Step[];
  end: Exclude<BisectMove, { kind: "try" }>;
}

function presentLayout({ db }: Store): Layout {
  const sql = `SELECT json_array(${TREE_PATH}, json(state)) AS data
    FROM tree WHERE folder != '.' AND folder NOT GLOB '/*'`;
  return new Map(db.records<[string, State]>(sql));
}

/** For each path that changed after the step, what the first such change found. */
function statesAt({ db }: Store, step: Step, last: Step): [string, State][] {
  const first = `SELECT min(id), path, data -> 'before' AS state FROM edits WHERE id > ? AND id <= ? AND ${SEEN} GROUP BY path`;
  return db.records(`SELECT json_array(path, json(state)) AS data FROM (${first})`, step.edit, last.edit);
}

export async function bisect(workspace: Workspace, { keep, trial }: BisectOptions): Promise<Bisection> {
  const { store } = workspace.site;
  if (await workspace.recorder.lookEverywhere()) {
    throw new Error("Only file tools are recorded here, so earlier states of the whole tree are not known.");
  }
  const sql = `SELECT json_object('edit', id, 'turn', iif(data ->> 'author' IN ('agent', 'uncertain'), turn, NULL)) AS data
    FROM edits WHERE ${SEEN} ORDER BY id`;
  const [edits, present] = store.transaction(
    () => [store.db.records<Step>(sql), presentLayout(store)] as const,
  );
  const steps = engine().bisectSteps(edits);
  const trials = steps.map((): Trial => "untried");
  const [kept, above] = [new Set(keep), new Set(keep.flatMap((path) => engine().ancestors(path)))];
  const goesBack = ([path]: [string, State]): boolean => !isUnderAny(path, kept) && !above.has(path);
  const scratch = new Scratch(workspace.site);
  try {
    for (;;) {
      const move = engine().bisectMove(trials);
      if (move.kind !== "try") return { steps, end: move };
      const earlier = statesAt(store, steps[move.step] as Step, steps.at(-1) as Step);
      scratch.show(new Map([...present, ...earlier.filter(goesBack)]));
      trials[move.step] = await trial(scratch, steps, move.step);
    }
  } finally {
    scratch.remove();
  }
}
