/** A review takes two round trips to the daemon, which may be far away. These start before any view asks. */
import { useEffect } from "react";
import type { TurnSummary } from "turnback/protocol";
import { answerOf, changesIn, fetchFirstRows, type Location, type ReviewStore } from "turnback/view";
import { useAgentUi } from "./context.js";

/** Listing a larger turn is too much work to do on a guess. */
const MAX_FILES = 100;
const MAX_LINES = 20_000;

export async function fetchAhead(store: ReviewStore, { scope, path }: Location): Promise<void> {
  const set = await answerOf(changesIn(store, scope));
  if (set)
    await fetchFirstRows(store, { ...set, changes: set.changes.filter((it) => !path || it.path === path) });
}

/** For a card: the newest turn is the one that people open. */
export function useFetchAhead(turn: number | undefined, summary: TurnSummary | undefined): void {
  const { store, newestCard } = useAgentUi();
  const isSmall =
    !!summary && summary.files.length <= MAX_FILES && summary.added + summary.removed <= MAX_LINES;
  useEffect(() => {
    if (turn === undefined || turn < newestCard.get()) return;
    newestCard.set(turn);
    if (isSmall) void fetchAhead(store, { scope: { kind: "turn", turn } });
  }, [store, newestCard, turn, isSmall]);
}
