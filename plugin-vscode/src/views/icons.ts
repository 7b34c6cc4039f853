import type { ChangeKind, Status } from "turnback/protocol";
import { ThemeColor, ThemeIcon } from "vscode";

const KINDS: Record<ChangeKind, [icon: string, colour: string]> = {
  created: ["diff-added", "charts.green"],
  modified: ["diff-modified", "charts.blue"],
  deleted: ["diff-removed", "charts.red"],
  renamed: ["diff-renamed", "charts.blue"],
};

/** What has been decided steps back, so that what is pending stands out. */
export function iconOf({ kind, status }: { kind?: ChangeKind; status?: Status | null }): ThemeIcon {
  if (status === "kept" || status === "undone") {
    return new ThemeIcon(status === "kept" ? "check" : "discard", new ThemeColor("disabledForeground"));
  }
  return kind ? new ThemeIcon(KINDS[kind][0], new ThemeColor(KINDS[kind][1])) : new ThemeIcon("comment");
}
