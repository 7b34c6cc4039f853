import type { Store } from "../store/store.js";
import type { SpooledTurn } from "./spool.js";

/** How far apart a host's clock for a prompt and the agent's own may be. */
const SAME_PROMPT_MS = 10_000;
/** A host may date a prompt a moment after the agent has. */
const HOST_LAG_MS = 1000;

export function hasKey({ db }: Store, key: string, session?: string): boolean {
  const sql = "SELECT 1 FROM turn_keys WHERE key = ? AND session = coalesce(?, session)";
  return !!db.value(sql, key, session ?? null);
}

/** Whether it began during a turn that a host reported for this session of the agent. */
function wasReported({ db }: Store, { session, startedAt }: SpooledTurn): boolean {
  const sql = `SELECT 1 FROM turn_keys AS alias WHERE key = ? AND ? <= (
    SELECT ended_at FROM turns WHERE session = alias.session AND place <= ? ORDER BY place DESC LIMIT 1)`;
  return !!db.value(sql, session, startedAt, startedAt + HOST_LAG_MS);
}

/** Whether the history has the turn: imported, recorded, or recorded by a host that has its own names for it. */
export function isKnown(store: Store, turn: SpooledTurn): boolean {
  if (hasKey(store, turn.key, turn.uniqueKeys ? undefined : turn.session)) return true;
  const { startedAt, prompt, session } = turn;
  const samePrompt = `SELECT 1 FROM turns WHERE place BETWEEN ? AND ? AND data ->> 'source' IS NULL
    AND data ->> 'prompt' = ? AND (session != ? OR data ->> 'key' IS NULL)`;
  const window = [startedAt - SAME_PROMPT_MS, startedAt + SAME_PROMPT_MS];
  const withinRun = `SELECT 1 FROM turns WHERE session = 'run' AND data ->> 'agent' = 'run'
    AND place <= ? AND ended_at >= ?`;
  return (
    (prompt !== "" && !!store.db.value(samePrompt, ...window, prompt, session)) ||
    !!store.db.value(withinRun, startedAt, startedAt) ||
    wasReported(store, turn)
  );
}
