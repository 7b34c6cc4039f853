/** All that an exported page shows, gathered through the review service. */
import { isUtf8 } from "node:buffer";
import { basename } from "node:path";
import type { Change, ChangeSet, ReviewService, Scope, State, TurnSummary } from "../protocol.js";
import { hasRows, isImage } from "../view/describe.js";

export interface Snapshot {
  name: string;
  turns: TurnSummary[];
  /** The page opens on the first. */
  views: { scope: Scope; set: ChangeSet }[];
  /** By hash. Text stays text, so that people and secret scanners can search the export. */
  versions: Record<string, { text: string } | { base64: string }>;
  /** The private files, whose contents were left out. */
  withheld: string[];
}

/** The page must fit in one JavaScript string, escapes included. */
const MAX_MEBIBYTES = 64;
const SIDES = ["before", "after"] as const;
const UNKNOWN: State = { kind: "uncaptured", reason: "noSnapshot" };

const pathsOf = ({ path, from }: Change) => (from ? [path, from] : [path]);

/** Even the hashes go: a short secret can be guessed from its hash. */
function withhold(change: Change): Change & { withheld: true } {
  const rows = { unified: 0, split: 0 };
  return {
    ...change,
    withheld: true,
    content: "unchanged",
    before: UNKNOWN,
    after: UNKNOWN,
    view: "",
    hunks: [],
    rows,
  };
}

async function versionsOf(service: ReviewService, changes: Change[]): Promise<Snapshot["versions"]> {
  const versions: Snapshot["versions"] = {};
  let size = 0;
  for (const change of changes.filter((it) => hasRows(it) || isImage(it))) {
    for (const side of SIDES) {
      const state = change[side];
      if (state.kind !== "file" || versions[state.hash]) continue;
      const base64 = await service.content({ pair: { change: change.id }, side, as: "base64" });
      const bytes = Buffer.from(base64, "base64");
      size += bytes.length;
      if (size > MAX_MEBIBYTES * 2 ** 20) {
        throw new Error(
          `The changed files hold over ${MAX_MEBIBYTES} MiB, which is too much for one page. Use turnback diff.`,
        );
      }
      versions[state.hash] = isUtf8(bytes) ? { text: bytes.toString() } : { base64 };
    }
  }
  return versions;
}

export async function snapshotOf(
  service: ReviewService,
  what: { turn: number } | { session: string },
): Promise<Snapshot> {
  const turns = await service.log(what);
  if (turns.length === 0)
    throw new Error(`There is no ${"turn" in what ? `turn ${what.turn}` : `session ${what.session}`}.`);
  const scopes = turns.map(({ turn }): Scope => ({ kind: "turn", turn }));
  if ("session" in what) scopes.unshift({ kind: "session", session: what.session });
  const views = await Promise.all(
    scopes.map(async (scope) => ({ scope, set: await service.changes({ scope }) })),
  );

  const changes = views.flatMap(({ set }) => set.changes);
  const secret = new Set(await service.privatePaths({ paths: [...new Set(changes.flatMap(pathsOf))] }));
  const isPrivate = (change: Change) => pathsOf(change).some((path) => secret.has(path));
  const shown = (change: Change) => (isPrivate(change) ? withhold(change) : change);
  return {
    name: basename((await service.status({})).root),
    turns,
    views: views.map(({ scope, set }) => ({ scope, set: { ...set, changes: set.changes.map(shown) } })),
    versions: await versionsOf(
      service,
      changes.filter((change) => !isPrivate(change)),
    ),
    withheld: [...new Set(changes.filter(isPrivate).map(({ path }) => path))],
  };
}
