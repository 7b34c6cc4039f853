/** Draws the live page on the server, with the components that then take it over in the browser. */
import { renderToString } from "react-dom/server";
import type { ReviewService } from "../../protocol.js";
import { ROW_HEIGHT } from "../../ui/row-block.js";
import { answerOf, changesIn, fetchFirstRows } from "../../view.js";
import { frozenService } from "../offline/frozen.js";
import { createLiveStore, LivePage, scopeOf } from "./page.js";
import type { FirstScreen, Visit } from "./visit.js";

/** About as many as the tree shows at once. The rest of a large turn is diffed after the first paint. */
const FIRST_FILES = 24;

export async function firstScreen(whole: ReviewService, visit: Visit): Promise<FirstScreen> {
  const service = frozenService({
    status: whole.status,
    rows: whole.rows,
    changes: (request) => whole.changes({ ...request, first: FIRST_FILES }),
  });
  const options = { service, host: { openFile() {} } };
  const asking = createLiveStore(visit, options);
  const set = await answerOf(changesIn(asking, scopeOf(visit)));
  if (set) await fetchFirstRows(asking, set, visit.room.height / ROW_HEIGHT);
  // Drawn from just what the browser will have. What failed is left as loading, and the browser asks again.
  const answers = asking.queries.answers();
  const store = createLiveStore(visit, { ...options, answers });
  // React escapes every quote in text, so only attributes match.
  const html = renderToString(<LivePage store={store} visit={visit} />).replaceAll(
    ' style="',
    ' data-style="',
  );
  return { html, answers };
}
