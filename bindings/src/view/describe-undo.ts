/** What views say about an undo, restore or redo before it is confirmed. */
import type { FileWrite, Obstacle, State } from "../protocol.js";
import type { Badge } from "./describe.js";
import { reveal } from "./invisible.js";
import type { Intent, Preview } from "./preview.js";
import type { Strings } from "./strings/index.js";

/** Names that one sentence lists before "and N more". */
const NAMED = 5;

export function listOf(names: string[], t: Strings): string {
  return t.list(names.slice(0, NAMED).map(reveal), Math.max(0, names.length - NAMED));
}

/** The short id that commands take too. */
export const shortSession = (session: string): string => session.slice(-8);

/** What stays although it is in no one's way, and what goes although it was kept. One sentence each. */
export function remarksOf({ outcome, choices, kept, otherSessions }: Preview, t: Strings): string[] {
  const left = new Map<string, string[]>();
  for (const obstacle of outcome.obstacles.filter((it) => !it.blocking && it.reason !== "kept")) {
    const reason = obstacleText(obstacle, t);
    left
      .set(reason, left.get(reason) ?? [])
      .get(reason)
      ?.push(obstacle.path);
  }
  const others = otherSessions.map(({ session, agent, turns }) =>
    t.turnsOfSession(listOf(turns.map(t.byTurn), t), agent, shortSession(session)),
  );
  return [
    kept.length > 0 && (choices.kept ? t.takesKept : t.sparesKept)(listOf(kept, t)),
    others.length > 0 && (choices.otherSessions ? t.takesOthers : t.sparesOthers)(listOf(others, t)),
    ...[...left].map(([reason, paths]) => t.leftAlone(listOf(paths, t), reason)),
  ].filter((remark): remark is string => !!remark);
}

export function intentTitle(intent: Intent, t: Strings): string {
  if (intent.action === "redo") return t.redoTitle;
  const { scope, hunk } = intent.target;
  if (intent.path) return hunk ? t.undoHunkTitle(reveal(intent.path)) : t.undoFileTitle(reveal(intent.path));
  if (scope.kind === "since") return t.restoreTitle(scope.turn);
  return scope.kind === "turn" ? t.undoTurnTitle(scope.turn) : t.undoTitle;
}

export function writeBadges(write: FileWrite, t: Strings): Badge[] {
  const exists = ({ kind }: State) => kind !== "absent";
  const badges: (Badge | false)[] = [
    !exists(write.after) && { label: t.write.deletes, tone: "removed" },
    !exists(write.before) && { label: t.write.creates, tone: "added" },
    write.merged && { label: t.write.merged, tone: "accent" },
    write.forced && { label: t.write.forced, tone: "removed" },
    write.incidental && { label: t.write.incidental, tone: "warning" },
  ];
  return badges.filter((badge): badge is Badge => !!badge);
}

export function obstacleText({ reason, doubt, by, detail }: Obstacle, t: Strings): string {
  if (detail) return `${t.obstacle[reason]} [${detail}]`;
  if (reason === "uncertain" && doubt) return t.uncertainNote(t.doubt[doubt]);
  if (reason !== "conflict" || by.length === 0) return t.obstacle[reason];
  const names = by.map(({ author, turn }) => (author === "agent" && turn ? t.byTurn(turn) : t.by[author]));
  return t.changedSince([...new Set(names)]);
}
