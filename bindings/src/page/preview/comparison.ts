/** Two files, or a patch, behind a service that the changes panel can read. */
import type { ParsedFile, ParsedHunk } from "../../../generated/page.js";
import type { Change, ChangeSet, Layout, Line, ReviewService, Row, State } from "../../protocol.js";
import { comparisons, engine } from "../offline/engine.js";
import { frozenService } from "../offline/frozen.js";
import { fileState, memoryVersions, readerOf } from "../offline/versions.js";

export const COMPARED = { kind: "turn", turn: 1 } as const;

type Versions = ReturnType<typeof memoryVersions>;

function changeSetOf(versions: Versions, path: string, before: State, after: State): ChangeSet {
  const edit = engine.editOfWrite({ path, before, after, ignored: false }, "agent", 0);
  return engine.changeSet(COMPARED, undefined, [{ ...edit, id: 1, turn: 1 }], versions, comparisons);
}

export function compareFiles(path: string, before: Uint8Array, after: Uint8Array): ReviewService {
  const versions = memoryVersions();
  const set = changeSetOf(versions, path, fileState(versions, before), fileState(versions, after));
  return frozenService({ ...readerOf(versions, () => set.changes[0]), changes: async () => set });
}

const KINDS = { add: "created", delete: "deleted", update: "modified", copy: "created" } as const;
const NO_LINES = { start: 0, count: 0 };

/** The engine lays out each hunk's two sides. Only the line numbers are the patch's. */
function rowsOfHunk(hunk: ParsedHunk, layout: Layout): Row[] {
  const versions = memoryVersions();
  const side = (text: string) => fileState(versions, new TextEncoder().encode(text));
  const all = { layout, expandAll: true, start: 0, count: 2 ** 31 };
  const { rows } = engine.rowsBetween(side(hunk.before), side(hunk.after), all, versions, comparisons);
  const shift = (line: Line | undefined, by = 0) => line && { ...line, number: line.number + by };
  return rows.flatMap((row) =>
    row.kind === "same" || row.kind === "changed"
      ? ({
          ...row,
          before: shift(row.before, hunk.beforeLines?.start),
          after: shift(row.after, hunk.afterLines?.start),
        } as Row)
      : [],
  );
}

function describe(file: ParsedFile, id: string) {
  const { action, path, moveTo, hunks, binary } = file;
  const rowsIn = (layout: Layout) =>
    hunks.flatMap((hunk, index): Row[] => [{ kind: "hunk", hunk: index + 1 }, ...rowsOfHunk(hunk, layout)]);
  const rows = { unified: rowsIn("unified"), split: rowsIn("split") };
  // A patch holds no whole versions, so the states carry only the modes.
  const state = (mode: number | undefined): State =>
    mode ? { kind: "file", hash: "", mode: mode & 0o777 } : { kind: "absent" };
  const change: Change = {
    id,
    view: id,
    path: moveTo ?? path,
    from: moveTo && path,
    kind: moveTo && action === "update" ? "renamed" : KINDS[action],
    content: binary ? "binary" : hunks.length ? "text" : "unchanged",
    before: state(file.beforeMode),
    after: state(file.afterMode),
    author: "agent",
    doubt: undefined,
    status: "pending",
    reviewed: false,
    ignored: false,
    incidental: false,
    outsideRoot: false,
    turns: [],
    edits: [],
    ...totalOf(hunks),
    hunks: hunks.map((hunk) => ({
      before: hunk.beforeLines ?? NO_LINES,
      after: hunk.afterLines ?? NO_LINES,
      status: "pending",
    })),
    rows: { unified: rows.unified.length, split: rows.split.length },
  };
  return { change, rows };
}

function totalOf(parts: { added: number; removed: number }[]) {
  const sum = (field: "added" | "removed") => parts.reduce((total, part) => total + part[field], 0);
  return { added: sum("added"), removed: sum("removed"), approximate: false };
}

/** Throws if the text is not a patch. */
export function comparePatch(patch: Uint8Array): ReviewService {
  const files = engine
    .parseAnyPatch(engine.textOf(patch))
    .map((file, index) => describe(file, String(index)));
  const changes = files.map(({ change }) => change);
  return frozenService({
    changes: async () => ({ changes, files: changes.length, ...totalOf(changes) }),
    async rows({ pair, layout = "unified", start, count }) {
      const rows = ("change" in pair && files[Number(pair.change)]?.rows[layout]) || [];
      const hunkRows = rows.flatMap(({ kind }, row) => (kind === "hunk" ? row : []));
      return { total: rows.length, start, rows: rows.slice(start, start + count), hunkRows };
    },
  });
}
