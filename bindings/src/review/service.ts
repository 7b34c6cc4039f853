import { LRUCache } from "lru-cache";
import type { ChangeSet, Comparisons, Edit, State } from "../../generated/engine.js";
import { engine } from "../engine/engine.js";
import type { Pair, ReviewService, WorkspaceStatus } from "../protocol.js";
import { isPrivate } from "../recorder/reclassify.js";
import type { Recorder } from "../recorder/recorder.js";
import type { Site } from "../recorder/site.js";
import { inTreeOrder } from "../view/paths.js";
import { keepCommitted } from "./commits.js";
import { readFileHistory } from "./file-history.js";
import { readLog } from "./log.js";
import type { Undoer } from "./undoer.js";

/** Other processes announce nothing, so their changes are polled for. */
const POLL_MS = 50;
/** The agent's log is read less often, for the end of an interrupted call. */
const POLLS_PER_CATCH_UP = 20;
const MAX_WAIT_MS = 20_000;

/** The first files that a tree of these edits lists. Nothing if that is all of them. */
function leadingPaths(edits: Edit[], count: number): string[] | undefined {
  const files = edits.filter(({ before, after }) => before.kind !== "folder" && after.kind !== "folder");
  const paths = [...new Set(inTreeOrder(files).map(({ path }) => path))];
  return paths.length > count ? paths.slice(0, count) : undefined;
}

export function createReviewService(
  site: Site,
  recorder: Recorder,
  undoer: Undoer,
  closing: AbortSignal,
): ReviewService {
  const { store } = site;
  const { ledger, versions } = store;
  let kept: Comparisons | undefined;
  const comparisons = (): Comparisons => (kept ??= new (engine().Comparisons)());
  closing.addEventListener("abort", () => kept?.free());
  /** Each open view asks for its set again whenever anything is recorded. */
  const sets = new LRUCache<string, ChangeSet>({
    maxSize: 2 ** 23,
    sizeCalculation: (set, key) =>
      set.changes.reduce((size, { hunks }) => size + hunks.length * 100, key.length),
  });

  /** Reads do not queue behind recording, which may be waiting for a first capture. */
  const freshen = (): void => {
    closing.throwIfAborted();
    store.reopenIfRemoved();
    versions.trimDerived();
    try {
      keepCommitted(site);
    } catch {
      // The history must stay readable on a full disk. This is tried again at the next request.
    }
  };

  const status = (): WorkspaceStatus => ({
    root: site.disk.root,
    revision: store.revision(),
    running: ledger.running(Date.now()).map(({ turn }) => turn),
    droppedThrough: store.meta("droppedThrough") ?? 0,
    canRedo: store.undos.latest() !== undefined,
  });

  const nextChange = (): Promise<void> =>
    new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        store.listeners.delete(wake);
        resolve();
      };
      const timer = setTimeout(wake, POLL_MS);
      store.listeners.add(wake);
    });

  const sidesOf = (pair: Pair): { before: State; after: State } => {
    if (!("change" in pair)) return pair;
    const sides = engine().sidesOf(ledger.editsIn({ kind: "change", id: pair.change }), versions);
    if (!sides) throw new Error("That change is no longer in the history.");
    return sides;
  };

  return {
    async status() {
      freshen();
      return status();
    },
    async wait({ revision, timeout = MAX_WAIT_MS }) {
      const deadline = Date.now() + Math.min(timeout, MAX_WAIT_MS);
      for (let poll = 0; ; poll++) {
        if (poll % POLLS_PER_CATCH_UP === 0) {
          freshen();
          recorder.catchUp(true).catch(() => {});
        }
        if (store.revision() !== revision || !(Date.now() < deadline)) return status();
        await nextChange();
        closing.throwIfAborted();
      }
    },
    async log(request) {
      freshen();
      return readLog(store, comparisons, request);
    },
    async calls({ turn }) {
      const sql = `SELECT json_object('key', key, 'tool', data ->> 'tool') AS data FROM calls
        WHERE id IN (SELECT call FROM edits WHERE turn = ?) ORDER BY id`;
      return store.db.records(sql, ledger.existing(turn).turn);
    },
    async changes({ scope, path, first }) {
      freshen();
      const edits = ledger.editsIn(scope);
      const leading = first === undefined ? undefined : leadingPaths(edits, first);
      const paths = typeof path === "string" ? [path] : leading;
      const key = JSON.stringify([scope, paths, edits]);
      const set = sets.get(key) ?? engine().changeSet(scope, paths, edits, versions, comparisons());
      // A damaged version can come back without any change to its edits.
      if (set.changes.every(({ content }) => content !== "damaged")) sets.set(key, set);
      return { ...set, changes: [...set.changes], ...(leading && paths === leading && { partial: true }) };
    },
    async rows({ pair, ...request }) {
      closing.throwIfAborted();
      const { before, after } = sidesOf(pair);
      return engine().rowsBetween(before, after, request, versions, comparisons());
    },
    async content({ pair, side, as, limit }) {
      const bytes = engine().bytesOf(sidesOf(pair)[side], versions)?.subarray(0, limit);
      if (!bytes) throw new Error("That version is not in the history.");
      return as === "base64" ? Buffer.from(bytes).toString("base64") : engine().textOf(bytes);
    },
    history: async (request) => readFileHistory(store, request),
    async privatePaths({ paths }) {
      site.ignore.expire();
      return paths.filter((path) => isPrivate(site, path));
    },
    async undo(request) {
      await undoer.catchUp();
      freshen();
      return undoer.undo(request, request);
    },
    async redo(request) {
      await recorder.catchUp(false);
      return undoer.redo(request);
    },
    keep: (request) =>
      recorder.inOrder(() =>
        store.transaction(() => {
          const { verdict, paths, marks } = engine().keep(request, ledger.editsIn(request.scope), versions);
          undoer.saveMarks(marks);
          return { verdict, paths };
        }),
      ),
    async markReviewed({ change, reviewed }) {
      store.transaction(() => {
        const edits = ledger.editsIn({ kind: "change", id: change });
        ledger.saveEdits(edits.map((edit) => ({ ...edit, reviewed: reviewed === true })));
      });
      return {};
    },
  };
}
