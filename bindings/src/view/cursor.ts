/** The file and hunk that keys act on. It is held by identity, so it stays as the list changes around it. */
import { useCallback, useState } from "react";
import type { Status } from "../protocol.js";
import { type Section, successorsIn } from "./diff-list.js";

export interface Cursor {
  section: Section;
  /** Counted from 0. */
  hunk: number;
  /** Its place in the "1 of N" navigation. */
  stop: number;
}

function cursorOn(section: Section | undefined, wanted = 0): Cursor | undefined {
  if (!section) return undefined;
  const hunk = Math.max(0, Math.min(wanted, section.stops - 1));
  return { section, hunk, stop: section.firstStop + hunk };
}

/** The same hunk in the new list. If its file is gone, the file that takes its place on screen. */
function carryOver(cursor: Cursor | undefined, before: Section[], after: Section[]): Cursor | undefined {
  if (!cursor) return cursorOn(after[0]);
  const successor = successorsIn(after);
  const own = successor(cursor.section);
  if (own) {
    // Later edits move a hunk's lines in the new text, but not in the old.
    const line = cursor.section.file.change?.hunks[cursor.hunk]?.before.start ?? 0;
    const hunks = own.file.change?.hunks ?? [];
    return cursorOn(own, hunks.filter(({ before }) => before.start <= line).length - 1);
  }
  const at = before.indexOf(cursor.section);
  const nearestFirst = [...before.slice(at + 1), ...before.slice(0, at).reverse()];
  return cursorOn(nearestFirst.map(successor).find(Boolean) ?? after[0]);
}

export function useCursor(sections: Section[]): [cursor: Cursor | undefined, moveTo: (stop: number) => void] {
  const [state, setState] = useState({ sections, cursor: cursorOn(sections[0]) });
  let { cursor } = state;
  if (state.sections !== sections) {
    cursor = carryOver(cursor, state.sections, sections);
    setState({ sections, cursor });
  }
  const moveTo = useCallback((stop: number) => {
    setState((last) => {
      const section = last.sections.find(({ firstStop, stops }) => stop < firstStop + stops);
      if (!section || stop === last.cursor?.stop) return last;
      return { ...last, cursor: cursorOn(section, stop - section.firstStop) };
    });
  }, []);
  return [cursor, moveTo];
}

export function statusAt({ section: { file, stops }, hunk }: Omit<Cursor, "stop">): Status | undefined {
  return stops > 1 ? file.change?.hunks[hunk]?.status : file.change?.status;
}

/** The first stop after this one that is still to be decided. */
export function nextPending(sections: Section[], { stop }: Cursor): number | undefined {
  for (const section of sections) {
    for (let hunk = Math.max(0, stop + 1 - section.firstStop); hunk < section.stops; hunk++)
      if (statusAt({ section, hunk }) === "pending") return section.firstStop + hunk;
  }
  return undefined;
}
