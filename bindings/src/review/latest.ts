import { engine } from "../engine/engine.js";
import type { ReviewService, TurnSummary } from "../protocol.js";

const PAGE = 8;

async function isOpen(review: ReviewService, turn: TurnSummary, path: string | undefined): Promise<boolean> {
  const remainder = engine().remainder(turn, path || undefined);
  if (remainder !== "unknown") return remainder === "some";
  const { verdict } = await review.undo({ scope: { kind: "turn", turn: turn.turn }, dryRun: true });
  return verdict !== "nothing";
}

/** The latest turn that has changes not yet undone; with `path`, changes to that file or folder. */
export async function latestOpenTurn(review: ReviewService, path?: string): Promise<TurnSummary | undefined> {
  for (let before: number | undefined, limit = 1; ; limit = PAGE) {
    const page = await review.log({ before, limit });
    if (!page.length) return undefined;
    for (const turn of page.toReversed()) if (await isOpen(review, turn, path)) return turn;
    before = page[0]?.turn;
  }
}
