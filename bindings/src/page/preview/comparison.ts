/** Two files, or a patch, behind a service that the changes panel can read. */
import type { ParsedFile, ParsedHunk } from "../../../generated/diff.js";
import type { Change, Layout, Line, ReviewService, Row, RowWindow, State } from "../../protocol.js";
import { frozenService } from "../frozen.js";
import { ask, History, parsePatch, serviceOf, startTurn, toBytes } from "../offline/module.js";

export const COMPARED = { kind: "turn", turn: 1 } as const;

let latest: History | undefined;

/** Each keystroke makes a new comparison, and the collector does not see how much the last one holds. */
function freshHistory(): History {
  latest?.free();
  latest = new History();
  return latest;
}

export function compareFiles(path: string, before: Uint8Array, after: Uint8Array): ReviewService {
  const history = freshHistory();
  history.write(path, before, true);
  startTurn(history, COMPARED.turn);
  history.write(path, after, false);
  return serviceOf(history);
}

const KINDS = { add: "created", delete: "deleted", update: "modified", copy: "created" } as const;
const NO_LINES = { start: 0, count: 0 };

/** The core lays out each hunk's two sides. Only the line numbers are the patch's. */
function rowsOfHunk(history: History, hunk: ParsedHunk, layout: Layout): Row[] {
  const side = (text: string): State => ({ kind: "file", hash: history.addVersion(toBytes(text)), mode: 0 });
  const pair = { before: side(hunk.before), after: side(hunk.after) };
  const { rows }: RowWindow = ask(history, "rows", {
    pair,
    layout,
    expandAll: true,
    start: 0,
    count: 2 ** 31,
  });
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

function describe(history: History, file: ParsedFile, id: string) {
  const { action, path, moveTo, hunks, binary } = file;
  const rowsIn = (layout: Layout) =>
    hunks.flatMap((hunk, index): Row[] => [
      { kind: "hunk", hunk: index + 1 },
      ...rowsOfHunk(history, hunk, layout),
    ]);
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
    generated: false,
    imported: false,
    incidental: false,
    outsideRoot: false,
    turns: [],
    edits: [],
    ...totalOf(hunks),
    hunks: hunks.map((hunk) => ({
      before: hunk.beforeLines ?? NO_LINES,
      after: hunk.afterLines ?? NO_LINES,
      added: hunk.added,
      removed: hunk.removed,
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
  const history = freshHistory();
  const parsed: ParsedFile[] = JSON.parse(parsePatch(patch));
  const files = parsed.map((file, index) => describe(history, file, String(index)));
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
