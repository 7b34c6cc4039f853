/** Putting the history's words on screen. Paths and prompts must stay text wherever VS Code reads markup. */
import type { Counts } from "turnback/protocol";
import { type Badge, formatCounts, messageOf, reveal } from "turnback/view";
import { window } from "vscode";
import { t } from "./strings/index.js";

const MAX_LINE = 120;

/** For quick picks and the status bar, where `$(name)` draws an icon. */
export const withoutIcons = (text: string): string => reveal(text).replaceAll("$(", "$\u200b(");

/** For notifications, where `[label](command:…)` makes a link. */
export const withoutLinks = (text: string): string => reveal(text).replaceAll("](", "]\u200b(");

export function oneLine(text: string): string {
  const characters = [
    ...text
      .slice(0, 8 * MAX_LINE)
      .replace(/\s+/g, " ")
      .trim(),
  ];
  return characters.slice(0, MAX_LINE).join("") + (characters.length > MAX_LINE ? "…" : "");
}

/** "+12 −3", of them all together. Nothing where no line changed, as in an image. */
export function countsText(counted: Counts | Counts[]): string {
  const all = [counted].flat();
  const total = (side: "added" | "removed"): number => all.reduce((sum, counts) => sum + counts[side], 0);
  const [added, removed] = [total("added"), total("removed")];
  if (added + removed === 0) return "";
  const approximate = all.some((counts) => counts.approximate);
  return Object.values(formatCounts({ added, removed, approximate })).join(" ");
}

export const timeText = (at: number): string =>
  new Date(at).toLocaleString(t.tag, { dateStyle: "medium", timeStyle: "short" });

type Part = string | false | null | undefined;
export const joined = (...parts: Part[]): string => parts.filter(Boolean).join(" · ");
export const stacked = (...parts: Part[]): string => parts.filter(Boolean).join("\n");

export const labelsOf = (badges: Badge[]): string[] => badges.map(({ label }) => label);

/** A brief word, for what needs no answer. */
export function mention(text: string): void {
  window.setStatusBarMessage(withoutIcons(text), 4000);
}

export function tell(text: string): void {
  void window.showInformationMessage(withoutLinks(text));
}

export function showFailure(error: unknown): void {
  void window.showErrorMessage(withoutLinks(t.failed(messageOf(error))));
}
