import { measureElement, useVirtualizer, type VirtualItem } from "@tanstack/react-virtual";
import {
  type CSSProperties,
  type PointerEvent,
  type SyntheticEvent,
  useCallback,
  useEffect,
  useRef,
  useState,
} from "react";
import type { Cursor, DiffList, Item, Section } from "../view.js";
import { FileHeader, type FileTools } from "./file-header.js";
import { FileNotes } from "./file-notes.js";
import { ROW_HEIGHT, RowBlock } from "./row-block.js";
import { GAP, type Jump, type Scroller, startOf, useScrolling } from "./scrolling.js";

const HEADER_HEIGHT = 41;
/** For this long only what is in sight is mounted: the rest would double the work before the first paint. */
const OPENING_MS = 250;

interface DiffScrollerProps {
  list: DiffList;
  label: string;
  inline?: boolean;
  tools?: FileTools;
  cursor?: Cursor;
  jump?: Jump;
  /** The user has scrolled or clicked to this stop. */
  onReach?(stop: number): void;
}

/** Mounts only the items near the viewport. They stay in normal flow, so headers stick natively. */
export function DiffScroller({ list, label, inline, tools, cursor, jump, onReach }: DiffScrollerProps) {
  const { items } = list;
  const ref = useRef<HTMLElement>(null);
  const [isOpening, setOpening] = useState(true);
  useEffect(() => {
    const timer = setTimeout(() => setOpening(false), OPENING_MS);
    return () => clearTimeout(timer);
  }, []);
  const scroller: Scroller = useVirtualizer({
    count: items.length,
    getScrollElement: () => ref.current,
    getItemKey: useCallback((index: number) => items[index]?.key ?? index, [items]),
    estimateSize: (index) => estimate(items[index]),
    overscan: isOpening ? 0 : 3,
    paddingStart: inline ? 0 : GAP,
    // What is mounted out of sight, as in a dialog about to open, has no size to go by.
    measureElement: (element, entry, instance) =>
      measureElement(element, entry, instance) || estimate(items[instance.indexFromElement(element)]),
    useFlushSync: false,
  });
  const { scrolled, release } = useScrolling(scroller, list, cursor?.section, jump);

  function onScroll(): void {
    if (!scrolled()) return;
    const top = (ref.current?.scrollTop ?? 0) + HEADER_HEIGHT + ROW_HEIGHT;
    const place = scroller.getVirtualItemForOffset(top);
    const item = place && items[place.index];
    if (!place || !item) return;
    const within = item.kind === "rows" ? item.start + (item.count * (top - place.start)) / place.size : 0;
    onReach?.(list.stopAt(item.section, item.kind === "end" ? item.section.rows : within));
  }

  const visible = new Map<Section, VirtualItem[]>();
  for (const place of scroller.getVirtualItems()) {
    const section = items[place.index]?.section;
    if (section) visible.set(section, [...(visible.get(section) ?? []), place]);
  }
  const [first] = visible.keys();

  return (
    <section
      ref={ref}
      className={inline ? "scroller inline" : "scroller"}
      role={inline ? "group" : undefined}
      aria-label={label}
      tabIndex={0}
      onScroll={onScroll}
      onWheel={release}
      onTouchMove={release}
      onKeyDown={release}
      onPointerDown={(event) => {
        release();
        confineSelection(event);
      }}
    >
      <div style={{ height: scroller.getTotalSize(), paddingTop: first && startOf(scroller, first.first) }}>
        {[...visible].map(([section, places]) => (
          <FileSection
            key={section.file.id}
            {...{ section, places, scroller, list, tools, cursor, onReach }}
          />
        ))}
      </div>
    </section>
  );
}

function estimate(item: Item | undefined): number {
  if (item?.kind === "rows") return item.count * ROW_HEIGHT;
  if (item?.kind === "end") return item.section.file.change ? GAP : 0;
  return HEADER_HEIGHT;
}

/** Side by side, a selection stays on the side where it began. */
function confineSelection({ currentTarget, target }: PointerEvent<HTMLElement>): void {
  currentTarget.dataset.selecting =
    (target as Element).closest<HTMLElement>("[data-side]")?.dataset.side ?? "";
}

interface FileSectionProps extends Pick<DiffScrollerProps, "list" | "tools" | "cursor" | "onReach"> {
  section: Section;
  places: VirtualItem[];
  scroller: Scroller;
}

function FileSection({ section, places, scroller, list, tools, cursor, onReach }: FileSectionProps) {
  const { file, first, last } = section;
  const { change } = file;
  const { actions, items } = list;
  const bodyStart = change ? first + 1 : first;
  const body = places.filter(({ index }) => index >= bodyStart && index < last);
  const between = (from: number, to: number) => startOf(scroller, to) - startOf(scroller, from);
  const from = body[0]?.index ?? last;
  const to = from + body.length;
  const digits = String(Math.max(section.rows, change?.hunks.at(-1)?.after.start ?? 0) * 2).length;
  const isCurrent = cursor?.section === section;
  const currentHunk = isCurrent && section.stops > 1 ? cursor.hunk + 1 : undefined;

  function reach(event: SyntheticEvent): void {
    const target = event.target as Element;
    const row = target.closest<HTMLElement>("[data-row]")?.dataset.row;
    // A fold shares its bar with the hunk below it, which opening it pushes out of sight.
    const above = target.closest(".fold, .steps") ? 1 : 0;
    if (row || !isCurrent) onReach?.(list.stopAt(section, Number(row ?? 0) - above));
  }

  return (
    // biome-ignore lint/a11y/useSemanticElements: a fieldset is for form fields
    <div
      role="group"
      aria-label={file.path}
      className={change ? `file ${change.status}${isCurrent ? " current" : ""}` : undefined}
      style={{ "--digits": Math.max(3, digits) } as CSSProperties}
      tabIndex={-1}
      onFocus={reach}
      onPointerDown={reach}
    >
      {change && (
        <div className="file-header" data-index={first} ref={scroller.measureElement}>
          <FileHeader {...{ section, change, actions, tools }} />
        </div>
      )}
      <div style={{ height: between(bodyStart, from) }} />
      {body.map(({ index, key }) => {
        const item = items[index];
        return (
          <div key={key} data-index={index} ref={scroller.measureElement}>
            {item?.kind === "rows" && (
              <RowBlock {...{ section, currentHunk, actions }} start={item.start} count={item.count} />
            )}
            {item?.kind === "notes" && change && <FileNotes file={file} change={change} />}
          </div>
        );
      })}
      <div style={{ height: between(to, last) }} />
    </div>
  );
}
