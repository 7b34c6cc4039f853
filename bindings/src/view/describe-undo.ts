/** What views say about an undo, restore or redo before it is confirmed. */
import type { Culprit, FileWrite, Obstacle, State } from "../protocol.js";
import type { Badge } from "./describe.js";
import { reveal } from "./invisible.js";
import type { Choice, Intent, Preview } from "./preview.js";
import type { Strings } from "./strings/index.js";

/** Names that one sentence lists before "and N more". */
const NAMED = 5;

export function listOf(names: string[], t: Strings): string {
  return t.list(names.slice(0, NAMED).map(reveal), Math.max(0, names.length - NAMED));
}

/** Who made these changes, each named once. */
export function namesOf(culprits: Culprit[], t: Strings): string {
  const names = culprits.map(({ author, turn }) =>
    author === "agent" && turn ? t.byTurn(turn) : t.by[author],
  );
  return listOf([...new Set(names)], t);
}

/** Whose work a choice would remove. */
export function costOf(choice: Choice, { obstacles }: Preview, t: Strings): string | undefined {
  const lost = obstacles.flatMap(({ by, dependents }) =>
    choice === "withLater" ? dependents : choice === "force" ? by : [],
  );
  return lost.length > 0 ? t.removesWorkOf(namesOf(lost, t)) : undefined;
}

/** The short id that commands take too. */
export const shortSession = (session: string): string => session.slice(-8);

/** What blocks nothing but is worth knowing: what stays, what else goes, and what may break. One sentence each. */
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
    ...outcome.uses
      .slice(0, NAMED)
      .map(({ name, path, by }) => t.uses(namesOf([by], t), reveal(name), reveal(path))),
    outcome.uses.length > NAMED && t.moreUses(outcome.uses.length - NAMED),
    ...[...left].map(([reason, paths]) => t.leftAlone(listOf(paths, t), reason)),
  ].filter((remark): remark is string => !!remark);
}

export function intentTitle(intent: Intent, t: Strings): string {
  if (intent.action === "redo") return t.redoTitle;
  if (intent.action === "restoreAt") return t.restoreAtTitle(reveal(intent.at));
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
    write.forced && { label: t.write.forced, tone: "removed", detail: namesOf(write.overwritten, t) },
    write.markers > 0 && { label: t.write.markers, tone: "warning" },
    write.incidental && { label: t.write.incidental, tone: "warning" },
  ];
  return badges.filter((badge): badge is Badge => !!badge);
}

export function obstacleText({ reason, doubt, by, detail }: Obstacle, t: Strings): string {
  if (detail) return `${t.obstacle[reason]} [${detail}]`;
  if (reason === "uncertain" && doubt) return t.uncertainNote(t.doubt[doubt]);
  if (reason !== "conflict" || by.length === 0) return t.obstacle[reason];
  return t.changedSince(namesOf(by, t));
}
