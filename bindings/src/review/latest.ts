import { isUnderAny } from "../disk/paths.js";
import type { FileSummary, ReviewService, TurnSummary } from "../protocol.js";

const PAGE = 8;

function isOpenAt({ path, from, status }: FileSummary, wanted: string): boolean {
  return status !== "undone" && [path, from ?? path].some((own) => isUnderAny(own, new Set([wanted])));
}

async function isOpen(review: ReviewService, turn: TurnSummary, path: string | undefined): Promise<boolean> {
  if (turn.source) return false;
  if (path) return [...turn.files, ...turn.outside].some((file) => isOpenAt(file, path));
  if (!turn.undoable || turn.status !== "mixed") return turn.undoable;
  // All that is left of it may be an ignored file that its undo had to leave alone.
  return (
    (await review.undo({ scope: { kind: "turn", turn: turn.turn }, dryRun: true })).verdict !== "nothing"
  );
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
