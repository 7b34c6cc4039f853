/** What views say about the service's answers. */

import type {
  Change,
  Counts,
  FileSummary,
  HunkView,
  Notice,
  Scope,
  Span,
  Status,
  TurnSummary,
} from "../protocol.js";
import { reveal } from "./invisible.js";
import { grouped } from "./numbers.js";
import { imageType } from "./paths.js";
import type { Strings } from "./strings/index.js";

/** Files that a turn card lists before "N more". */
export const CARD_FILES = 6;

export type Tone = "neutral" | "added" | "removed" | "warning" | "accent";

export interface Badge {
  label: string;
  tone: Tone;
  /** The reason, for a tooltip. */
  detail?: string;
}

export function formatCounts({ added, removed, approximate }: Counts): { added: string; removed: string } {
  const about = approximate ? "~" : "";
  return {
    added: `+${about}${grouped(added)}`,
    removed: `−${about}${grouped(removed)}`,
  };
}

const KIND_TONES = { created: "added", deleted: "removed", renamed: "neutral" } as const;

export function badgesOf(file: Change | FileSummary, t: Strings): Badge[] {
  const badges: Badge[] = [];
  const finished = "hunks" in file ? file.hunks.every(({ status }) => status !== "pending") : file.finished;
  const author = "author" in file ? file.author : file.uncertain && "uncertain";
  if (file.kind !== "modified") badges.push({ label: t.kind[file.kind], tone: KIND_TONES[file.kind] });
  if (author === "uncertain")
    badges.push({
      label: t.author.uncertain,
      tone: "warning",
      detail: file.doubt ? t.doubt[file.doubt] : undefined,
    });
  if (author === "outside") badges.push({ label: t.author.outside, tone: "neutral", detail: t.outsideNote });
  if ("aside" in file && file.aside)
    badges.push({ label: t.ignored, tone: "neutral", detail: t.aside[file.aside] });
  if ("hunks" in file && file.generated) badges.push({ label: t.generated, tone: "neutral" });
  if (file.outsideRoot) badges.push({ label: t.outsideRoot, tone: "neutral" });
  if (file.content === "uncaptured") badges.push({ label: t.notCaptured, tone: "warning" });
  if (file.content === "damaged") badges.push({ label: t.damaged, tone: "warning" });
  return [...badges, ...statusBadges(file.status, t, finished)];
}

export function statusBadges(status: Status | null | undefined, t: Strings, finished?: boolean): Badge[] {
  if (!status || status === "pending") return [];
  if (status === "mixed" && finished) return [{ label: t.partKept, tone: "neutral" }];
  return [{ label: t.status[status], tone: status === "kept" ? "accent" : "neutral" }];
}

/** Ignored files, and those that a checkout or pull brought, come after the agent's own work. */
export const isSetAside = ({ aside, doubt }: Change): boolean => !!aside || doubt === "branchMoved";

/** A card's files, and those that it folds into one line each. */
export function cardGroups({ files, ignored = [] }: TurnSummary) {
  const isFromGit = ({ doubt }: FileSummary) => doubt === "branchMoved";
  return { own: files.filter((file) => !isFromGit(file)), fromGit: files.filter(isFromGit), ignored };
}

export function turnNoticeText({ kind, subject }: Notice, t: Strings): string {
  return t.turnNotice[kind](reveal(subject));
}

/** Lock files and other generated ones are seldom read. */
export const startsCollapsed = (change: Change): boolean =>
  change.reviewed || change.generated || isSetAside(change);

export function hasFolds({ content, kind }: Change): boolean {
  return content === "text" && (kind === "modified" || kind === "renamed");
}

/** As a patch heads it. */
export function hunkRange({ before, after }: HunkView): string {
  const range = ({ start, count }: Span) => `${count ? start + 1 : start},${count}`;
  return `@@ −${range(before)} +${range(after)} @@`;
}

export function hasRows({ content }: Change): boolean {
  return content === "text" || content === "link" || content === "fragment";
}

export function isImage({ content, path }: Change): boolean {
  return (content === "binary" || content === "text") && imageType(path) !== undefined;
}

function modeChange({ before, after }: Change): [string, string] | undefined {
  if (before.kind !== "file" || after.kind !== "file" || before.mode === after.mode) return undefined;
  return [before.mode.toString(8), after.mode.toString(8)];
}

export function hasNotes(change: Change): boolean {
  const { content, author } = change;
  return (
    content !== "text" ||
    author === "uncertain" ||
    author === "outside" ||
    !!modeChange(change) ||
    isImage(change)
  );
}

function contentNote(change: Change, t: Strings): string | undefined {
  const { content, kind, before, after } = change;
  if (change.withheld) return t.withheld;
  if (content === "text" || isImage(change)) return undefined;
  if (content === "unchanged") {
    if (kind === "modified") return undefined;
    return kind === "renamed" ? t.onlyRenamed : t.emptyFile;
  }
  const lacking = [before, after].find((state) => state.kind === "uncaptured");
  return content === "uncaptured" ? t.uncaptured[lacking?.reason ?? "noSnapshot"] : t.content[content];
}

/** Plain statements to show above a file's rows, or in place of them. */
export function notesOf(change: Change, t: Strings): string[] {
  const modes = modeChange(change);
  return [
    change.author === "uncertain" && t.uncertainNote(t.doubt[change.doubt ?? "unexplained"]),
    change.author === "outside" && t.outsideNote,
    modes && t.modeChanged(...modes),
    contentNote(change, t),
  ].filter((note): note is string => !!note);
}

/** "3 steps · 1m 20s" */
export function turnFacts(
  { steps, startedAt, endedAt, interrupted, source }: TurnSummary,
  t: Strings,
): string {
  const time =
    typeof endedAt === "number"
      ? t.duration(Math.max(1, Math.round((endedAt - startedAt) / 1000)))
      : t.running;
  return [t.steps(steps), time, interrupted && t.interrupted, source && t.imported]
    .filter(Boolean)
    .join(" · ");
}

export function scopeTitle(scope: Scope, t: Strings): string {
  if (scope.kind === "turn") return t.turn(scope.turn);
  return scope.kind === "since" ? t.sinceTurn(scope.turn) : t.scope[scope.kind];
}
