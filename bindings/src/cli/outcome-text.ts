import type { FileWrite, Obstacle, Outcome, Overlap, Remedy } from "../protocol.js";
import { obstacleText } from "../view/describe-undo.js";
import { en } from "../view/strings/en.js";
import { countsText, paint, plain } from "./terminal.js";

const MAX_LISTED = 50;
const MAX_OVERLAPS = 3;
const MAX_LINES = 6;

export const REMEDIES: Record<Remedy, string> = {
  partial: "do what is safe, and leave the rest",
  uncertain: "take the uncertain changes too",
  force: "overwrite the conflicts (`turnback redo` takes that back)",
};

function capped<Item>(
  items: Item[],
  limit: number,
  indent: string,
  text: (item: Item) => string[],
): string[] {
  const rest = items.length > limit ? [paint("dim", `${indent}and ${items.length - limit} more`)] : [];
  return [...items.slice(0, limit).flatMap(text), ...rest];
}

function writeText(write: FileWrite): string[] {
  const letter = write.after.kind === "absent" ? "D" : write.before.kind === "absent" ? "A" : "M";
  const facts = [
    write.added + write.removed > 0 && countsText(write),
    write.merged && paint("dim", en.write.merged.toLowerCase()),
    write.forced && paint("red", en.write.forced.toLowerCase()),
    write.incidental && paint("yellow", en.write.incidental.toLowerCase()),
  ];
  return [[`  ${letter} ${plain(write.path)}`, ...facts.filter(Boolean)].join("  ")];
}

function overlapText({ lines, current, wanted }: Overlap): string[] {
  const side = (label: string, text: string, style: "red" | "green"): string[] =>
    capped(text ? text.replace(/\r?\n$/, "").split(/\r?\n/) : [en.noText], MAX_LINES, "      ", (line) => [
      `      ${paint("dim", label)} ${paint(style, plain(line.slice(0, 200)))}`,
    ]);
  return [
    `    ${en.lines(lines.start + 1, lines.start + lines.count)}`,
    ...side("now   ", current, "red"),
    ...side("wanted", wanted, "green"),
  ];
}

function obstacleLines(obstacle: Obstacle): string[] {
  const heading = `  ${paint(obstacle.blocking ? "yellow" : "dim", plain(obstacle.path))}  ${obstacle.reason}: ${obstacleText(obstacle, en)}`;
  return [heading, ...capped(obstacle.overlaps, MAX_OVERLAPS, "    ", overlapText)];
}

export function filesText({ files }: Outcome): string[] {
  return capped(files, MAX_LISTED, "  ", writeText);
}

export function obstaclesText({ obstacles }: Outcome): string[] {
  return capped(
    obstacles.toSorted((one, other) => +other.blocking - +one.blocking),
    MAX_LISTED,
    "  ",
    obstacleLines,
  );
}
