/** Moving through a virtual list of diffs, and staying put while it changes. */
import type { Virtualizer } from "@tanstack/react-virtual";
import { useEffect, useLayoutEffect, useRef } from "react";
import { counterpart, type DiffList, followRow, type Item, type Section, type Spot } from "../view.js";
import { useUi } from "./context.js";

/** Between files. */
export const GAP = 12;
/** How long a row is held in place, while the rows around it load and find their true height. */
const HOLD_MS = 1000;

/** A request to scroll to a stop. A new object is a new request. */
export interface Jump {
  stop: number;
  focus: boolean;
}

export type Scroller = Virtualizer<HTMLElement, HTMLElement>;

export const startOf = (scroller: Scroller, index: number) => scroller.measurementsCache[index]?.start ?? 0;

const mountedItem = (element: HTMLElement, index: number) =>
  element.querySelector<HTMLElement>(`[data-index="${index}"]`);

/** How far an element lies below the sticky header of its file. */
function depthOf(row: HTMLElement, scrollElement: HTMLElement): number {
  const header = row.closest(".file")?.querySelector<HTMLElement>(".file-header");
  const top = scrollElement.getBoundingClientRect().top + (header?.offsetHeight ?? 0);
  return row.getBoundingClientRect().top - top;
}

/** Scrolls a spot to `depth` below the top, and gives its element if that is mounted yet. */
function align(scroller: Scroller, { sections, items }: DiffList, { file, row }: Spot, depth: number) {
  const element = scroller.scrollElement;
  const section = sections.find((it) => it.file.id === file);
  if (!element || !section) return undefined;
  const holdsRow = (it: Item) =>
    it.section === section && it.kind === "rows" && row !== undefined && row < it.start + it.count;
  const index = Math.max(section.first, items.findIndex(holdsRow));
  const mounted = mountedItem(element, index);
  const target = mounted?.querySelector<HTMLElement>(`[data-row="${row}"]`);
  if (target) element.scrollTop += depthOf(target, element) - depth;
  else element.scrollTop = startOf(scroller, index) - (row === undefined ? GAP : 0);
  return row === undefined ? mounted?.parentElement : target;
}

interface Anchor {
  items: Item[];
  index: number;
  /** How far the top of the view is past the item's. */
  into: number;
  /** The first line in sight. */
  line?: { row: number; depth: number };
}

/** The current file, if its top is in sight, or else whatever is at the top. */
function anchorOf(scroller: Scroller, items: Item[], current: Section | undefined): Anchor | undefined {
  const element = scroller.scrollElement;
  if (!element) return undefined;
  const top = element.scrollTop;
  const below = current ? startOf(scroller, current.first) - top : -1;
  if (current && below >= 0 && below < element.clientHeight)
    return { items, index: current.first, into: -below };
  const place = scroller.getVirtualItemForOffset(top);
  if (!place) return undefined;
  const lines = mountedItem(element, place.index)?.parentElement?.querySelectorAll<HTMLElement>(".line");
  const first = [...(lines ?? [])].find((line) => depthOf(line, element) >= 0);
  const line = first && { row: Number(first.dataset.row), depth: depthOf(first, element) };
  return { items, index: place.index, into: top - place.start, line };
}

/** Follows jumps, and keeps what is being read in place while an agent changes the list. */
export function useScrolling(scroller: Scroller, list: DiffList, current?: Section, jump?: Jump) {
  const { store } = useUi();
  const state = useRef<{ list: DiffList; anchor?: Anchor; hold?: object; movedByUs?: boolean }>({
    list,
  }).current;
  state.list = list;

  function hold(wanted: Promise<Spot | undefined>, { depth = 0, focus = false }): void {
    const own = {};
    Object.assign(state, { hold: own, movedByUs: true });
    let wantsFocus = focus;
    function keep(spot: Spot | undefined, until: number): void {
      if (state.hold !== own) return;
      const target = spot && align(scroller, state.list, spot, depth);
      if (wantsFocus && target) {
        target.focus({ preventScroll: true });
        wantsFocus = false;
      }
      if (spot && performance.now() < until) requestAnimationFrame(() => keep(spot, until));
      else state.hold = undefined;
    }
    // If the rows cannot be had, the blocks say why.
    void wanted.catch(() => undefined).then((spot) => keep(spot, performance.now() + HOLD_MS));
  }

  function stayPut({ items, index, into, line }: Anchor, element: HTMLElement): void {
    const now = counterpart(items, index, list.items);
    if (!now) return;
    const top = startOf(scroller, now.index) + (now.same ? into : Math.min(into, -GAP));
    if (Math.abs(top - element.scrollTop) > 1) element.scrollTop = top;
    const [earlier, section] = [items[index]?.section, list.items[now.index]?.section];
    if (!line || !earlier || section?.file.path !== earlier.file.path) return;
    if (section.source.sides === earlier.source.sides) return;
    const spotOf = (row?: number) => (row === undefined ? undefined : { file: section.file.id, row });
    hold(followRow(store, earlier, line.row, section).then(spotOf), line);
  }

  useLayoutEffect(() => {
    const [{ anchor }, element] = [state, scroller.scrollElement];
    if (anchor && element && anchor.items !== list.items) {
      state.movedByUs = true;
      stayPut(anchor, element);
    }
    state.anchor = anchorOf(scroller, list.items, current);
  });

  // biome-ignore lint/correctness/useExhaustiveDependencies: only a new request moves the view
  useEffect(() => {
    if (jump) hold(list.locate(jump.stop), jump);
  }, [jump]);

  function isInSight({ first, last }: Section): boolean {
    const { scrollTop = 0, clientHeight = 0 } = scroller.scrollElement ?? {};
    return startOf(scroller, last) > scrollTop && startOf(scroller, first) < scrollTop + clientHeight;
  }

  return {
    /** Call it on each scroll. It tells whether the cursor should come along. */
    scrolled(): boolean {
      state.anchor = anchorOf(scroller, list.items, current);
      return !state.hold && !(state.movedByUs && current && isInSight(current));
    },
    /** The user has taken over. */
    release: () => void Object.assign(state, { hold: undefined, movedByUs: false }),
  };
}
