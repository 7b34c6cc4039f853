/** Conflicts as a user settles them, one at a time. */
import type { Conflict, Obstacle, Outcome, Take } from "../protocol.js";
import { namesOf } from "./describe-undo.js";
import type { Strings } from "./strings/index.js";

export interface FileConflict {
  id: string;
  obstacle: Obstacle;
  /** Missing where the whole file is at stake, as when it is binary. */
  text?: Conflict;
}

export interface Resolution {
  conflict: FileConflict;
  take: Take;
  /** For `text`. */
  text?: string;
}

export function conflictsIn({ obstacles }: Outcome): FileConflict[] {
  return obstacles
    .filter(({ reason, blocking }) => blocking && reason === "conflict")
    .flatMap((obstacle) =>
      obstacle.overlaps.length > 0
        ? obstacle.overlaps.map((text): FileConflict => ({ id: text.id, obstacle, text }))
        : { id: obstacle.path, obstacle },
    );
}

export interface ConflictSide {
  kind: "written" | "current" | "wanted" | "suggestion";
  /** Says who wrote it. */
  label: string;
  text: string;
}

/** What the target wrote, what is there now, and what the undo would put there. */
export function sidesOf({ text }: FileConflict, t: Strings): ConflictSide[] {
  if (!text) return [];
  const { written, current, wanted, suggestion, turn, by, movedTo } = text;
  const names = namesOf(by, t);
  return [
    { kind: "written", label: t.conflict.written(turn ?? undefined), text: written },
    {
      kind: "current",
      label: movedTo ? t.conflict.movedTo(movedTo, names) : t.conflict.current(names),
      text: current,
    },
    { kind: "wanted", label: t.conflict.wanted, text: wanted },
    ...(typeof suggestion === "string"
      ? [{ kind: "suggestion" as const, label: t.conflict.suggestion, text: suggestion }]
      : []),
  ];
}

/** The ways to settle it. `t.take` has their labels. */
export function takesOf({ text }: FileConflict): Take[] {
  const takes: (Take | false)[] = [
    "current",
    "wanted",
    typeof text?.suggestion === "string" && "suggestion",
    !!text && !text.cut && "text",
  ];
  return takes.filter((take): take is Take => !!take);
}

/** The first conflict after this one, going round, that is not settled. */
export function nextUnsettled(conflicts: FileConflict[], resolutions: Resolution[], after?: string) {
  const at = conflicts.findIndex(({ id }) => id === after);
  const settled = new Set(resolutions.map(({ conflict }) => conflict.id));
  return [...conflicts.slice(at + 1), ...conflicts.slice(0, Math.max(0, at))].find(
    ({ id }) => !settled.has(id),
  );
}
