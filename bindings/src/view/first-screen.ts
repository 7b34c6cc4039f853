import type { ChangeSet } from "../protocol.js";
import type { Cell } from "./cell.js";
import { hasRows } from "./describe.js";
import { fileOfChange, sourceOf } from "./diff-list.js";
import { inTreeOrder } from "./paths.js";
import type { Loaded } from "./queries.js";
import { pageOf } from "./rows.js";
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

/** Fetches the first file's rows, without waiting for a view to be built and ask for them. */
export async function fetchFirstRows(store: ReviewStore, { changes }: ChangeSet): Promise<void> {
  const [first] = inTreeOrder(changes);
  if (!first || first.reviewed || !hasRows(first)) return;
  await answerOf(pageOf(store, sourceOf(fileOfChange(first), store.settings.get().layout, [], false), 0));
}
