import type { Change, FileSummary, TurnSummary } from "../protocol.js";
import { timeText } from "../time.js";
import { badgesOf } from "../view/describe.js";
import { en } from "../view/strings/en.js";
import { countsText, paint, plain, plural } from "./terminal.js";

const LETTERS = { created: "A", modified: "M", deleted: "D", renamed: "R" };
const PROMPT_LENGTH = 100;

export function pathText({ from, path }: Change | FileSummary): string {
  return plain(from ? `${from} → ${path}` : path);
}

export function fileText(file: Change | FileSummary): string {
  const hasLines = file.added + file.removed > 0;
  const badges = badgesOf({ ...file, kind: "modified" }, en).map(({ label, tone }) =>
    paint(tone === "warning" ? "yellow" : "dim", label.toLowerCase()),
  );
  const remark = { binary: "binary", link: "link", fragment: "excerpt", lineEndings: "line endings" }[
    file.content as string
  ];
  const facts = [
    hasLines && countsText(file),
    remark && paint("dim", remark),
    ...badges,
    file.doubt && paint("dim", en.doubt[file.doubt]),
  ];
  return [`${LETTERS[file.kind]} ${pathText(file)}`, ...facts.filter(Boolean)].join("  ");
}

export function promptText(prompt: string): string {
  const characters = [
    ...prompt
      .slice(0, PROMPT_LENGTH * 4)
      .trim()
      .replace(/\s+/g, " "),
  ];
  return plain(characters.slice(0, PROMPT_LENGTH).join("")) + (characters.length > PROMPT_LENGTH ? "…" : "");
}

export function turnHeading(turn: TurnSummary): string[] {
  const state = turn.source
    ? `imported from ${plain(turn.source)}`
    : turn.interrupted
      ? "interrupted"
      : !turn.endedAt && "not ended";
  const facts = [plain(turn.agent), timeText(turn.startedAt), state].filter(Boolean).join(" · ");
  const size = turn.files.length
    ? `${plural(turn.files.length, "file")} ${countsText(turn)}`
    : paint("dim", turn.source ? "no edits in its log" : "no files changed");
  return [
    `${paint("bold", `Turn ${turn.turn}`)}  ${size}  ${paint("dim", facts)}`,
    ...(turn.prompt ? [`  ${paint("cyan", promptText(turn.prompt))}`] : []),
    ...turn.gaps.map((gap) => `  ${paint("yellow", en.gap[gap])}`),
  ];
}

export function turnText(turn: TurnSummary, maxFiles = Infinity): string[] {
  const list = (files: FileSummary[]): string[] => [
    ...files.slice(0, maxFiles).map((file) => `  ${fileText(file)}`),
    ...(files.length > maxFiles
      ? [paint("dim", `  ${files.length - maxFiles} more: turnback log ${turn.turn}`)]
      : []),
  ];
  const outside = turn.outside.length ? [paint("dim", `  ${en.outsideHeading}:`), ...list(turn.outside)] : [];
  return [...turnHeading(turn), ...list(turn.files), ...outside];
}
