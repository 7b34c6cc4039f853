/** Many diffs as one flat list, for a virtualised view: headers, notes and blocks of rows. */
import { useCallback, useMemo, useRef, useState } from "react";
import type { Change, Layout, Pair, Span } from "../protocol.js";
import { hasNotes, hasRows, startsCollapsed } from "./describe.js";
import { linesAcross } from "./follow-lines.js";
import { BLOCK_ROWS, fetchRows, type RowSource, type Shape } from "./rows.js";
import type { ReviewStore } from "./store.js";

export interface DiffFile {
  /** Stays the same as later edits join its change, whose own id does not. */
  id: string;
  path: string;
  pair: Pair;
  /** Missing for a bare pair of states, which has rows but no header, notes or actions. */
  change?: Change;
}

export const fileOfChange = (change: Change): DiffFile => ({
  id: String(change.edits[0] ?? change.id),
  path: change.path,
  pair: { change: change.id },
  change,
});

export interface Section {
  file: DiffFile;
  source: RowSource;
  collapsed: boolean;
  rows: number;
  /** Its items are `first..=last`. */
  first: number;
  last: number;
  /** How many stops of the "1 of N" navigation come before it. */
  firstStop: number;
  stops: number;
}

export type Item = { key: string; section: Section } & (
  | { kind: "header" | "notes" | "end" }
  | { kind: "rows"; start: number; count: number }
);

interface Opened {
  collapsed?: boolean;
  /** Lines of `before`, which later edits do not move. */
  expanded?: Span[];
  expandAll?: boolean;
}

export interface DiffActions {
  /** `undefined` goes back to the default: collapsed if reviewed or generated. */
  setCollapsed(file: { id: string }, collapsed: boolean | undefined): void;
  expand(file: DiffFile, lines: Span): void;
  setExpandAll(file: DiffFile, expandAll: boolean): void;
  /** Blocks pass on the shape that came with their rows, since opening a fold changes the row count. */
  learn(section: Section, shape: Shape): void;
}

/** The top of a file, or one of its rows. */
export interface Spot {
  file: string;
  row?: number;
}

export interface DiffList {
  sections: Section[];
  items: Item[];
  /** One for each hunk, and one for a file that shows none. */
  stops: number;
  actions: DiffActions;
  /** Stops count from 0. */
  locate(stop: number): Promise<Spot | undefined>;
  /** The stop that a row belongs to. */
  stopAt(section: Section, row: number): number;
}

/** Finds a section of an earlier list in this one: the same change, or else another to the same file. */
export function successorsIn(sections: Section[]): (earlier: Section) => Section | undefined {
  const byId = new Map(sections.map((section) => [section.file.id, section]));
  const byPath = new Map(sections.map((section) => [section.file.path, section]));
  return ({ file }) => byId.get(file.id) ?? byPath.get(file.path);
}

/** Where an item is once the list has changed. If it is gone, the top of its file, or of the next one left. */
export function counterpart(
  before: Item[],
  index: number,
  after: Item[],
): { index: number; same: boolean } | undefined {
  const item = before[index];
  const find = successorsIn(after.flatMap(({ kind, section }) => (kind === "end" ? section : [])));
  const successor = ({ section }: Item) => find(section);
  const own = item && successor(item);
  const startOf = (it: Item) => (it.kind === "rows" ? it.start : it.kind);
  const same = own ? after.findIndex((it) => it.section === own && startOf(it) === startOf(item)) : -1;
  if (same >= 0) return { index: same, same: true };
  const next = before.slice(index).map(successor).find(Boolean);
  return next && { index: next.first, same: false };
}

export function sourceOf(file: DiffFile, wanted: Pick<RowSource, "layout"> & Partial<RowSource>): RowSource {
  const { expanded = [], expandAll = false, ignoreWhitespace = false } = wanted;
  const { change, path, pair } = file;
  // A new or deleted file would leave one side empty.
  const layout = change?.kind === "created" || change?.kind === "deleted" ? "unified" : wanted.layout;
  const sides = JSON.stringify([path, pair, change?.before, change?.after]);
  const key = sides + JSON.stringify([layout, expanded, expandAll, ignoreWhitespace]);
  return { key, sides, path, pair, layout, expanded, expandAll, ignoreWhitespace };
}

export function useDiffList(
  store: ReviewStore,
  files: DiffFile[],
  layout: Layout,
  { expandAll = false, ignoreWhitespace = false, startOpen = false } = {},
): DiffList {
  const [opened, setOpened] = useState(new Map<string, Opened>());
  const [resized, setResized] = useState(0);
  const shapes = useRef(new Map<string, Shape & { key: string }>()).current;

  const actions = useMemo((): DiffActions => {
    const update = ({ id }: { id: string }, change: (last: Opened) => Opened) =>
      setOpened((all) => new Map(all).set(id, { ...all.get(id), ...change(all.get(id) ?? {}) }));
    return {
      setCollapsed: (file, collapsed) => update(file, () => ({ collapsed })),
      expand: (file, lines) =>
        update(file, ({ expanded = [] }) => ({
          expanded: [...expanded, linesAcross(lines, "after", file.change?.hunks)],
        })),
      setExpandAll: (file, expandAll) => update(file, () => ({ expandAll, expanded: [], collapsed: false })),
      learn({ file, source, rows }, shape) {
        shapes.set(file.id, { ...shape, key: source.key });
        if (shape.total !== rows) setResized((count) => count + 1);
      },
    };
  }, [shapes]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: `resized` stands for the contents of `shapes`
  const { sections, items, stops } = useMemo(() => {
    const items: Item[] = [];
    let stops = 0;
    const sections = files.map((file) => {
      const { change, id } = file;
      const state = opened.get(id) ?? {};
      const expanded = (state.expanded ?? []).map((lines) => linesAcross(lines, "before", change?.hunks));
      const source = sourceOf(file, {
        layout,
        expanded,
        expandAll: state.expandAll ?? expandAll,
        ignoreWhitespace,
      });
      const collapsed = state.collapsed ?? (!startOpen && !!change && startsCollapsed(change));
      const untouched = source.expanded.length === 0 && !source.expandAll && !ignoreWhitespace;
      const shape = untouched && change ? undefined : shapes.get(id);
      // Until its first rows come, a bare pair counts as one block.
      const total = shape?.total ?? change?.rows[source.layout] ?? 1;
      const rows = collapsed || (change && !hasRows(change)) ? 0 : total;
      const hunks = (rows && change?.hunks.length) || 1;
      const first = items.length;
      const section = { file, source, collapsed, rows, first, last: first, firstStop: stops, stops: hunks };
      const add = (kind: "header" | "notes" | "end") => items.push({ kind, key: `${kind} ${id}`, section });

      if (change) add("header");
      if (change && !collapsed && hasNotes(change)) add("notes");
      for (let start = 0; start < rows; start += BLOCK_ROWS) {
        const count = Math.min(BLOCK_ROWS, rows - start);
        items.push({ kind: "rows", key: `${start} ${id}`, section, start, count });
      }
      add("end");
      section.last = items.length - 1;
      stops += hunks;
      return section;
    });
    return { sections, items, stops };
  }, [files, layout, expandAll, ignoreWhitespace, startOpen, opened, resized]);

  const knownShape = useCallback(
    ({ file, source }: Section) =>
      shapes.get(file.id)?.key === source.key ? shapes.get(file.id) : undefined,
    [shapes],
  );

  async function locate(stop: number): ReturnType<DiffList["locate"]> {
    const section = sections.find(({ firstStop, stops }) => stop < firstStop + stops);
    if (!section || stop === section.firstStop) return section && { file: section.file.id };
    const shape = knownShape(section) ?? (await fetchRows(store, section.source, 0, 0));
    return { file: section.file.id, row: shape.hunkRows[stop - section.firstStop] };
  }

  function stopAt(section: Section, row: number): number {
    const passed = knownShape(section)?.hunkRows.filter((start) => start <= row).length ?? 0;
    return section.firstStop + Math.min(section.stops - 1, Math.max(0, passed - 1));
  }

  return { sections, items, stops, actions, locate, stopAt };
}
