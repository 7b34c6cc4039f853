import type { ChangeSet } from "../protocol.js";
import type { Cell } from "../view/cell.js";
import { hasRows } from "../view/describe.js";
import { fileOfChange, sourceOf } from "../view/diff-list.js";
import { inTreeOrder } from "../view/paths.js";
import type { Loaded } from "../view/queries.js";
import { pageOf } from "../view/rows.js";
import type { ReviewStore } from "../view.js";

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

/** Fetches the first file's rows, without waiting for a view to be built and ask for them. */
export async function fetchFirstRows(store: ReviewStore, { changes }: ChangeSet): Promise<void> {
  const [first] = inTreeOrder(changes);
  if (!first || first.reviewed || !hasRows(first)) return;
  await answerOf(pageOf(store, sourceOf(fileOfChange(first), store.settings.get().layout, [], false), 0));
}
