/** The keys that keep and undo what is under the cursor. */
import { useEffect, useState } from "react";
import {
  type Cursor,
  changeControls,
  decide,
  nextPending,
  noticeAction,
  type Section,
  statusAt,
} from "../view.js";
import { useUi } from "./context.js";

export function useDecidingKeys(
  sections: Section[],
  cursor: Cursor | undefined,
  goTo: (stop: number) => void,
): Record<string, () => unknown> {
  const { store, t } = useUi();
  const here = cursor && `${cursor.section.file.id} ${cursor.hunk}`;
  /** The hunk to move on from, once it has been decided. */
  const [leaving, setLeaving] = useState<string>();
  useEffect(() => {
    if (!leaving || (leaving === here && cursor && statusAt(cursor) === "pending")) return;
    setLeaving(undefined);
    const next = cursor && leaving === here ? nextPending(sections, cursor) : undefined;
    if (next !== undefined) goTo(next);
  });

  const change = cursor?.section.file.change;
  if (store.readOnly || !cursor || !change) return {};
  const onFile = (name: "keep" | "undo") => () =>
    changeControls(change)[name] && decide(store, change)[name]();
  const onHunk = (name: "keep" | "undo") => () => {
    const status = statusAt(cursor);
    if (!status || cursor.section.collapsed || !changeControls({ ...change, status })[name]) return;
    if (status === "pending") setLeaving(here);
    void decide(store, change, cursor.section.stops > 1 ? cursor.hunk + 1 : undefined)[name]();
  };
  return {
    a: onFile("keep"),
    u: onFile("undo"),
    y: onHunk("keep"),
    x: onHunk("undo"),
    z: () => noticeAction(store, store.lastDecision.get(), t)?.run(),
  };
}
