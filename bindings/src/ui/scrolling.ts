/** Moving through a virtual list of diffs, and staying put while it changes. */
import type { Virtualizer } from "@tanstack/react-virtual";
import { useEffect, useLayoutEffect, useRef } from "react";
import { counterpart, type DiffList, type Item } from "../view.js";

/** Between files. */
export const GAP = 12;
/** How long a jump holds its target in place, while the rows around it load and find their true height. */
const HOLD_MS = 1000;

/** A request to scroll to a stop. A new object is a new request. */
export interface Jump {
  stop: number;
  focus: boolean;
}

export type Scroller = Virtualizer<HTMLElement, HTMLElement>;

export const startOf = (scroller: Scroller, index: number) => scroller.measurementsCache[index]?.start ?? 0;

/**
 * Keeps what is being read in place when files come and go above it, as they do while an agent works.
 * Call the result on each scroll.
 */
export function useAnchor(scroller: Scroller, items: Item[]): () => void {
  const anchor = useRef<{ items: Item[]; index: number; into: number }>(undefined);
  function note(): void {
    const top = scroller.scrollElement?.scrollTop ?? 0;
    const place = top > 0 ? scroller.getVirtualItemForOffset(top) : undefined;
    anchor.current = place && { items, index: place.index, into: top - place.start };
  }
  useLayoutEffect(() => {
    const [was, element] = [anchor.current, scroller.scrollElement];
    const now = was && was.items !== items && counterpart(was.items, was.index, items);
    if (now && element) {
      const top = startOf(scroller, now.index) + (now.same ? was.into : -GAP);
      if (Math.abs(top - element.scrollTop) > 1) element.scrollTop = top;
    }
    note();
  });
  return note;
}

/** Gives a flag that is set from a jump until the user next moves, since its scrolling is not theirs. */
export function useJump(scroller: Scroller, list: DiffList, jump: Jump | undefined) {
  const held = useRef(false);
  const latest = useRef(list);
  latest.current = list;

  useEffect(() => {
    const element = scroller.scrollElement;
    if (!jump || !element) return;
    held.current = true;
    let cancelled = false;
    let wantsFocus = jump.focus;
    const until = performance.now() + HOLD_MS;

    function align(item: Item, row: number | undefined): void {
      const index = latest.current.items.findIndex(({ key }) => key === item.key);
      if (cancelled || !held.current || !element || index < 0) return;
      const mounted = element.querySelector<HTMLElement>(`[data-index="${index}"]`);
      const bar = mounted?.querySelector<HTMLElement>(`[data-row="${row}"]`);
      const header = mounted?.parentElement?.querySelector<HTMLElement>(".file-header");
      if (bar) {
        const offset = bar.getBoundingClientRect().top - element.getBoundingClientRect().top;
        element.scrollTop += offset - (header?.offsetHeight ?? 0);
      } else element.scrollTop = startOf(scroller, index) - (row === undefined ? GAP : 0);
      const target = row === undefined ? mounted?.parentElement : bar;
      if (wantsFocus && target) {
        target.focus({ preventScroll: true });
        wantsFocus = false;
      }
      if (performance.now() < until) requestAnimationFrame(() => align(item, row));
    }

    // If the rows cannot be had, the blocks say why.
    latest.current.locate(jump.stop).then(
      (found) => found && align(found.item, found.row),
      () => {},
    );
    return () => {
      cancelled = true;
    };
  }, [jump, scroller]);
  return held;
}
