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
  const store = createLiveStore(visit, { service, host: { openFile() {} } });
  const changes = changesIn(store, scopeOf(visit));
  const set = await answerOf(changes);
  // An error would be drawn, but is no answer to hand on.
  if (!set) throw new Error(changes.get().error);
  await fetchFirstRows(store, set, visit.room.height / ROW_HEIGHT);
  // React escapes every quote in text, so only attributes match.
  const html = renderToString(<LivePage store={store} visit={visit} />).replaceAll(
    ' style="',
    ' data-style="',
  );
  return { html, answers: store.queries.answers() };
}
