import type { TurnCost } from "../../generated/engine.js";
import { engine } from "../engine/engine.js";
import type { Recorder } from "../recorder/recorder.js";
import { readSettings } from "../settings.js";
import type { Store } from "../store/store.js";
import { removeSurplusStores } from "./other-stores.js";
import { removeEdits, removeUnnamedVersions, TREE_VERSIONS } from "./sweep.js";

const MIB = 1 << 20;

/** An edit outside any turn goes with the turn that was the latest at its time. */
const OWNER = "coalesce(turn, era)";

/** A version takes its share of its block, and is charged to the last turn that names it. */
const TURN_COSTS = `
  WITH ratios AS (
    SELECT block, (SELECT length(data) FROM blocks WHERE id = block) * 1.0 / max(sum(length), 1) AS ratio
    FROM versions GROUP BY block
  ), owners AS (
    SELECT hash, max(owner) AS owner FROM (
      SELECT before AS hash, ${OWNER} AS owner FROM edits UNION ALL SELECT after, ${OWNER} FROM edits
    ) WHERE hash NOT IN (${TREE_VERSIONS}) GROUP BY hash
  ), costs AS (
    SELECT owner, length * ratio AS bytes FROM owners JOIN versions USING (hash) JOIN ratios USING (block)
    UNION ALL SELECT ${OWNER}, length(data) FROM edits
    UNION ALL SELECT turn, length(data) FROM calls
    UNION ALL SELECT turn, length(data) FROM turns
  )
  SELECT json_object('turn', owner, 'bytes', sum(bytes)) AS data FROM costs GROUP BY owner ORDER BY owner`;

export interface Collected {
  /** Turns up to this number were dropped. */
  droppedThrough?: number;
  /** So many imported turns were dropped. */
  droppedImported?: number;
  removedStores: number;
}

export function bytesInUse({ db }: Store): number {
  const pragma = (name: string): number => db.value(`PRAGMA ${name}`) ?? 0;
  return (pragma("page_count") - pragma("freelist_count")) * pragma("page_size");
}

/** Their keys stay, so that no import brings them back. */
function dropTurns({ db }: Store, condition: string, value: string | number): void {
  for (const table of ["calls", "turns"]) db.run(`DELETE FROM ${table} WHERE ${condition}`, value);
}

/** Returns how many went. */
function trimImported(store: Store, costs: TurnCost[], cap: number): number {
  const sql = "SELECT turn AS data FROM turns WHERE turns.data ->> 'source' NOT NULL ORDER BY place, turn";
  const imported = store.db.records<number>(sql);
  const count = engine().importedToDrop(costs, imported, cap);
  if (!count) return 0;
  const [listed, turns] = [
    "turn IN (SELECT value FROM json_each(?))",
    JSON.stringify(imported.slice(0, count)),
  ];
  removeEdits(store, listed, turns);
  dropTurns(store, listed, turns);
  return count;
}

function trim(store: Store, cap: number): Omit<Collected, "removedStores"> {
  const { db, ledger } = store;
  let costs = db.records<TurnCost>(TURN_COSTS);
  const droppedImported = trimImported(store, costs, cap);
  if (droppedImported) costs = db.records<TurnCost>(TURN_COSTS);
  const latest = db.value<number>("SELECT max(turn) FROM turns") ?? 0;
  const spared = Math.min(latest, ...ledger.running(Date.now()).map(({ turn }) => turn));
  const through = engine().dropThrough(costs, cap, spared);
  if (through !== undefined) {
    removeEdits(store, `${OWNER} <= ?`, through);
    dropTurns(store, "turn <= ?", through);
    store.setMeta("droppedThrough", through);
  }
  removeUnnamedVersions(store);
  const history = costs.reduce((total, { turn, bytes }) => total + (turn > (through ?? -1) ? bytes : 0), 0);
  // The rest is the current tree, and a history that could not be brought under its cap.
  store.setMeta("bytesBeyondCap", bytesInUse(store) - Math.min(history, cap * 0.9));
  return { droppedThrough: through, droppedImported };
}

/** Keeps this store and all stores under their caps. Unless `always`, it costs next to nothing while they are. */
export function enforceCaps(store: Store, recorder: Recorder, home: string, always: boolean): Collected {
  const { historyMiB, totalMiB } = readSettings(home);
  let dropped = {};
  if (always || bytesInUse(store) > (store.meta<number>("bytesBeyondCap") ?? 0) + historyMiB * MIB) {
    dropped = recorder.exclusively(() => trim(store, historyMiB * MIB));
    store.db.exec("PRAGMA incremental_vacuum; PRAGMA wal_checkpoint(PASSIVE)");
  }
  return { ...dropped, removedStores: removeSurplusStores(home, store.folder, totalMiB * MIB) };
}
