import { connect } from "turnback/protocol";
import { type Cell, createCell, createReviewStore, messageOf, type ReviewStore } from "turnback/view";
import type { Opened } from "../channel.js";
import type { Appearance } from "./appearance.js";
import type { ClientScope } from "./services.js";
import { WORDS } from "./strings.js";
import type { Ask } from "./transport.js";

export type OpenFile = (absolutePath: string) => unknown;

/** What the views of one DSH session share. */
export interface Review {
  store: ReviewStore;
  subagent: boolean;
  /** The session that an event of this time is recorded under; without a time, the present one. */
  sessionAt(time?: number): string;
  /** Later releases give the way to open a file only to the rows of the chat, which pass it on. */
  openFilesWith(open: OpenFile): void;
}

/** Empty while the host half is being asked. */
export interface Reviewed {
  review?: Review;
  remote?: boolean;
  error?: string;
}

export type Reviews = (session: string) => Cell<Reviewed>;

const RETRY_MS = 3000;
const LAYOUT_KEY = "turnback.layout";

export function createReviews(
  ctx: ClientScope,
  ask: Ask,
  appearance: Cell<Appearance>,
  openPanel: () => void,
): Reviews {
  const cells = new Map<string, Cell<Reviewed>>();
  const openers = new Map<string, OpenFile>();

  function openNative(session: string, path: string): unknown {
    const workspaces = ctx.get("workspaces");
    const open = openers.get(session) ?? workspaces?.openPath?.bind(workspaces);
    if (!open) throw new Error(WORDS[appearance.get().locale].cannotOpen);
    return open(path);
  }

  function createStore(session: string): ReviewStore {
    const openFile = (path: string) =>
      ask({ session, method: "resolve", request: path })
        .then((native) => openNative(session, native as string))
        .catch((error) => store.notify({ kind: "error", message: messageOf(error) }));
    const store = createReviewStore({
      ...appearance.get(),
      layout: localStorage.getItem(LAYOUT_KEY) === "split" ? "split" : "unified",
      service: connect((method, request) => ask({ session, method, request })),
      host: { openPanel, openFile },
    });
    appearance.subscribe(() => store.configure(appearance.get()));
    store.settings.subscribe(() => localStorage.setItem(LAYOUT_KEY, store.settings.get().layout));
    return store;
  }

  async function open(session: string): Promise<Reviewed> {
    const { local, subagent, lineage } = (await ask({ session, method: "open" })) as Opened;
    if (!local) return { remote: true };
    const sessionAt = (time = Infinity) =>
      (lineage.find((it) => it.createdAt <= time) ?? lineage.at(-1))?.id ?? session;
    const openFilesWith = (open: OpenFile) => void openers.set(session, open);
    return { review: { store: createStore(session), subagent, sessionAt, openFilesWith } };
  }

  function follow(session: string): Cell<Reviewed> {
    let asking = false;
    async function load(): Promise<void> {
      if (asking || !cell.watched() || cell.get().review) return;
      asking = true;
      cell.set(await open(session).catch((error) => ({ error: messageOf(error) })));
      asking = false;
      if (cell.get().error !== undefined) setTimeout(load, RETRY_MS);
    }
    const cell = createCell<Reviewed>({}, () => {
      void load();
      return () => {};
    });
    return cell;
  }

  return (session) => {
    const cell = cells.get(session) ?? follow(session);
    cells.set(session, cell);
    return cell;
  };
}
