import type { ReviewService, WorkspaceStatus } from "../protocol.js";
import { type Cell, createCell, type WritableCell } from "./cell.js";
import { type Failure, failureOf, isLasting } from "./failure.js";

/** Empty while the first answer is on its way. A failure keeps the last value, and is tried again. */
export interface Loaded<T> extends Partial<Failure> {
  value?: T;
}

/** Plain JSON. The status is from before the others were asked, so a later one shows if they are out of date. */
export interface Answers {
  status?: WorkspaceStatus;
  byKey: [key: string, value: unknown][];
}

export interface Queries {
  /** Follows the workspace for as long as anything is watched. */
  status: Cell<Loaded<WorkspaceStatus>>;
  /** An answer that is fetched again whenever the history changes. */
  live<T>(key: string, load: () => Promise<T>): Cell<Loaded<T>>;
  /** An answer that cannot change, such as rows of two given versions. */
  fixed<T>(key: string, load: () => Promise<T>): Cell<Loaded<T>>;
  /** Resolves once all that is on screen has been fetched again. */
  refresh(): Promise<void>;
  /** All that has been fetched. */
  answers(): Answers;
}

interface Entry {
  cell: WritableCell<Loaded<unknown>>;
  update(): Promise<void>;
}

const IDLE_ENTRIES = 400;
const RETRY_MS = 2000;
const MAX_RETRY_MS = 30_000;

export function createQueries(service: ReviewService, given?: Answers): Queries {
  const unclaimed = new Map(given?.byKey);
  const entries = new Map<string, Entry>();
  let epoch = 0;
  let following = false;
  /** A query sent before the revision is known could miss a change without anything noticing. */
  let revisionKnown: Promise<void> = Promise.resolve();

  const status = createCell<Loaded<WorkspaceStatus>>({ value: given?.status }, () => {
    if (!following) void follow();
    return () => {};
  });

  async function follow(): Promise<void> {
    following = true;
    revisionKnown = receive(service.status({}));
    await revisionKnown;
    while (status.watched() && !isLasting(status.get())) {
      const { value, error } = status.get();
      if (value && error === undefined) await receive(service.wait({ revision: value.revision }));
      else
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS)).then(() => receive(service.status({})));
    }
    following = false;
  }

  async function receive(answer: Promise<WorkspaceStatus>): Promise<void> {
    const last = status.get();
    try {
      const value = await answer;
      const recovered = last.error !== undefined;
      if (recovered || JSON.stringify(value) !== JSON.stringify(last.value)) status.set({ value });
      if (recovered || (last.value && last.value.revision !== value.revision)) void refresh();
    } catch (error) {
      status.set({ value: last.value, ...failureOf(error) });
    }
  }

  async function refresh(): Promise<void> {
    epoch++;
    await Promise.all(
      [...entries.values()].filter(({ cell }) => cell.watched()).map(({ update }) => update()),
    );
  }

  function createEntry(load: () => Promise<unknown>, live: boolean, value: unknown): Entry {
    let loadedAt = -1;
    let loading: Promise<void> | undefined;
    let failures = 0;
    let retry: ReturnType<typeof setTimeout> | undefined;
    const cell = createCell<Loaded<unknown>>({ value }, () => {
      const unsubscribe = status.subscribe(() => {});
      void (failures ? tryAgain() : update());
      return () => {
        clearTimeout(retry);
        unsubscribe();
      };
    });
    const outdated = () => loadedAt !== epoch && (live || cell.get().value === undefined);

    // One request at a time: a burst of revisions costs one more fetch, not one each.
    async function catchUp(): Promise<void> {
      await revisionKnown;
      while (outdated()) {
        loadedAt = epoch;
        const last = cell.get();
        try {
          const value = await load();
          failures = 0;
          const same = last.value !== undefined && JSON.stringify(value) === JSON.stringify(last.value);
          if (!same || last.error !== undefined) cell.set({ value });
        } catch (error) {
          failures++;
          cell.set({ value: last.value, ...failureOf(error) });
        }
      }
      loading = undefined;
      clearTimeout(retry);
      if (failures && cell.watched() && !isLasting(cell.get()))
        retry = setTimeout(tryAgain, Math.min(MAX_RETRY_MS, (RETRY_MS / 4) * 2 ** failures));
    }

    function tryAgain(): Promise<void> {
      loadedAt = -1;
      return update();
    }

    function update(): Promise<void> {
      loading ??= catchUp();
      return loading;
    }
    return { cell, update };
  }

  function forgetOldest(): void {
    for (const [key, { cell }] of entries) {
      if (entries.size <= IDLE_ENTRIES) return;
      if (!cell.watched()) entries.delete(key);
    }
  }

  function query<T>(key: string, load: () => Promise<T>, live: boolean): Cell<Loaded<T>> {
    const entry = entries.get(key) ?? createEntry(load, live, unclaimed.get(key));
    unclaimed.delete(key);
    entries.delete(key);
    forgetOldest();
    entries.set(key, entry);
    return entry.cell as Cell<Loaded<T>>;
  }

  return {
    status,
    refresh,
    answers: () => ({
      status: status.get().value,
      byKey: [...entries].flatMap(([key, { cell }]): Answers["byKey"] => {
        const { value } = cell.get();
        return value === undefined ? [] : [[key, value]];
      }),
    }),
    live: (key, load) => query(key, load, true),
    fixed: (key, load) => query(key, load, false),
  };
}
