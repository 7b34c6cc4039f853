import type { LogRequest } from "../../protocol.js";

/** As much of a `LogRequest` as the pages' own views make. */
export function selectTurns<T extends { turn: number }>(
  turns: T[],
  { turn, limit = turns.length }: LogRequest,
): T[] {
  return turns.filter((it) => turn === undefined || it.turn === turn).slice(-limit);
}
