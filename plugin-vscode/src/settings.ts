import { workspace } from "vscode";

interface Settings {
  autoTrigger: boolean;
  showDiffAfterEdit: boolean;
  showAtTurnEnd: "notification" | "list" | "diff" | "nothing";
  labels: "inline" | "statusBar" | "both";
  showRemoved: boolean;
  maxFileSize: number;
}

/** The manifest supplies every default. */
export function setting<Name extends keyof Settings>(name: Name): Settings[Name] {
  return workspace.getConfiguration("turnback").get(name) as Settings[Name];
}
