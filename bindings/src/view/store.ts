import type { Layout, RedoRequest, ReviewService, Scope, Target, UnkeepRequest } from "../protocol.js";
import { type Cell, createCell } from "./cell.js";
import { createFlow, type Flow } from "./flow.js";
import { errorNotice, type Notice } from "./notice.js";
import { type Answers, createQueries, type Queries } from "./queries.js";
import type { Locale } from "./strings/index.js";

export interface Settings {
  locale: Locale;
  /** `auto` follows the system. */
  theme: "auto" | "light" | "dark";
  layout: Layout;
}

/** What the changes panel shows, and the file it scrolls to. */
export interface Location {
  scope: Scope;
  path?: string;
}

/** What the host can do for the views. A control is left out where its function is. */
export interface Host {
  /** Brings the changes panel into sight. The store's `location` is already set. */
  openPanel?(location: Location): void;
  /** `path` is relative to the workspace root, or absolute if it lies outside. Lines count from 1. */
  openFile?(path: string, line?: number): void;
}

/** Something that a service with no store behind it may be unable to give. */
export type Omission = "history" | "calls" | "folds" | "comments" | "commit" | "search";

export interface StoreOptions extends Partial<Settings> {
  service: ReviewService;
  host?: Host;
  /** Leaves out every control that would write. */
  readOnly?: boolean;
  omit?: Omission[];
  /** From another store's `queries.answers()`, to draw from until the service has answered. */
  answers?: Answers;
}

/** The state that all views of one workspace share. It calls the service only while a view is mounted. */
export interface ReviewStore {
  service: ReviewService;
  host: Host;
  readOnly: boolean;
  offers(feature: Omission): boolean;
  queries: Queries;
  flow: Flow;
  settings: Cell<Settings>;
  location: Cell<Location | undefined>;
  /** The result of the latest action. */
  notice: Cell<Notice | undefined>;
  /** The notice of the latest Keep or undo that has not been taken back. It outlasts its toast. */
  lastDecision: Cell<Notice | undefined>;
  configure(settings: Partial<Settings>): void;
  open(location: Location): void;
  notify(notice: Notice | undefined): void;
  /** `path` names the file in the confirmation where the target does not. */
  undo(target: Target, path?: string): Promise<void>;
  restore(turn: number): Promise<void>;
  redo(request?: RedoRequest): Promise<void>;
  keep(target: Target): Promise<void>;
  /** Makes what was kept pending again. */
  unkeep(target: UnkeepRequest): Promise<void>;
  markReviewed(change: string, reviewed: boolean): Promise<void>;
}

export function createReviewStore(options: StoreOptions): ReviewStore {
  const { service, host = {}, readOnly = false, locale = "en", theme = "auto", layout = "unified" } = options;
  const settings = createCell<Settings>({ locale, theme, layout });
  const location = createCell<Location | undefined>(undefined);
  const notice = createCell<Notice | undefined>(undefined);
  const lastDecision = createCell<Notice | undefined>(undefined);
  const queries = createQueries(service, options.answers);

  function finish(result: Notice | undefined): Promise<void> {
    if (result) notice.set(result);
    if (result?.kind === "kept" || result?.kind === "done") lastDecision.set(result);
    if (result?.kind === "unkept") lastDecision.set(undefined);
    return queries.refresh();
  }
  const flow = createFlow(service, finish);

  async function keep(target: Target): Promise<Notice> {
    const { verdict, change, alreadyKept: sparing } = await service.keep(target);
    if (verdict === "stale") return { kind: "stale" };
    if (verdict !== "done") return { kind: "nothing", action: "keep" };
    // A scope such as "all pending" means other changes by the time this is taken back.
    return {
      kind: "kept",
      target: target.hunk
        ? { ...target, view: undefined }
        : { scope: { kind: "change", id: change }, sparing },
    };
  }

  async function unkeep(target: UnkeepRequest): Promise<Notice> {
    const { verdict } = await service.unkeep(target);
    if (verdict === "stale") return { kind: "stale" };
    return verdict === "done" ? { kind: "unkept" } : { kind: "nothing", action: "unkeep" };
  }

  /** A second press before the view has caught up is the same request. */
  const underWay = new Set<string>();
  async function once(request: (target: Target) => Promise<Notice>, target: Target): Promise<void> {
    const key = JSON.stringify([request === keep, target]);
    if (underWay.has(key)) return;
    underWay.add(key);
    await finish(await request(target).catch(errorNotice));
    underWay.delete(key);
  }

  return {
    service,
    host,
    readOnly,
    offers: (feature) => !options.omit?.includes(feature),
    queries,
    flow,
    settings,
    location,
    notice,
    lastDecision,
    configure: (next) => settings.set({ ...settings.get(), ...next }),
    open(next) {
      location.set({ ...next });
      host.openPanel?.(next);
    },
    notify: notice.set,
    undo: (target, path = target.path ?? undefined) => flow.begin({ action: "undo", target, path }),
    restore: (turn) => flow.begin({ action: "restore", target: { scope: { kind: "since", turn } } }),
    redo: (request = {}) => flow.begin({ action: "redo", request }),
    keep: (target) => once(keep, target),
    unkeep: (target) => once(unkeep, target),
    markReviewed: (change, reviewed) =>
      service
        .markReviewed({ change, reviewed })
        .then(() => undefined, errorNotice)
        .then(finish),
  };
}
