import type { ReviewService, Scope } from "../../protocol.js";
import {
  type Answers,
  answerOf,
  changesIn,
  createReviewStore,
  fetchFirstRows,
  type Settings,
} from "../../view.js";
import { frozenService } from "../frozen.js";

/** About as many as the tree shows at once. */
const FIRST_FILES = 24;

/**
 * Just what is in sight as the page opens. Asked together with the rest of a large turn and the list of
 * turns, it would wait behind them. What fails is left out: the views ask again, and say why.
 */
export async function firstAnswers(
  whole: ReviewService,
  scope: Scope,
  settings: Partial<Settings>,
  rows: number,
): Promise<Answers> {
  const service = frozenService({
    status: whole.status,
    rows: whole.rows,
    changes: (request) => whole.changes({ ...request, first: FIRST_FILES }),
  });
  const store = createReviewStore({ ...settings, service });
  const set = await answerOf(changesIn(store, scope));
  if (set) await fetchFirstRows(store, set, rows);
  return store.queries.answers();
}
