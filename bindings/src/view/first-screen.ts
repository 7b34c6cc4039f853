import type { ChangeSet } from "../protocol.js";
import type { Cell } from "./cell.js";
import { hasRows, startsCollapsed } from "./describe.js";
import { fileOfChange, sourceOf } from "./diff-list.js";
import { inTreeOrder } from "./paths.js";
import type { Loaded } from "./queries.js";
import { PAGE_ROWS, pageOf } from "./rows.js";
import type { ReviewStore } from "./store.js";

/** Asks for it, and waits. A failure gives nothing: the view that needs the answer says why. */
export function answerOf<T>(cell: Cell<Loaded<T>>): Promise<T | undefined> {
  return new Promise((resolve) => {
    const stop = cell.subscribe(look);
    function look(): void {
      const { value, error } = cell.get();
      if (value === undefined && error === undefined) return;
      stop();
      resolve(value);
    }
    look();
  });
}

/** A file's header and the gap below it are as tall as so many rows, at least. */
const HEADER_ROWS = 2;

/** Fetches the `wanted` rows at the top of a panel, without waiting for a view to be built and ask for them. */
export async function fetchFirstRows(store: ReviewStore, { changes }: ChangeSet, wanted = 1): Promise<void> {
  const pages = [];
  let left = wanted;
  for (const change of inTreeOrder(changes)) {
    if (left <= 0) break;
    const source = sourceOf(fileOfChange(change), { layout: store.settings.get().layout });
    const rows = hasRows(change) && !startsCollapsed(change) ? change.rows[source.layout] : 0;
    for (let page = 0; page < Math.min(rows, left); page += PAGE_ROWS)
      pages.push(pageOf(store, source, page));
    left -= HEADER_ROWS + rows;
  }
  await Promise.all(pages.map(answerOf));
}
