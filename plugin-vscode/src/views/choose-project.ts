import { window } from "vscode";
import type { Project } from "../project.js";
import { t } from "../strings/index.js";
import { tell, withoutIcons } from "../wording.js";

/** Asks only if there is a choice. */
export async function chooseProject(
  among: Project[],
  whenNone = t.editor.noHistory,
): Promise<Project | undefined> {
  if (among.length === 0) tell(whenNone);
  if (among.length < 2) return among[0];
  const items = among.map((project) => ({
    label: withoutIcons(project.name),
    description: withoutIcons(project.root),
    project,
  }));
  return (await window.showQuickPick(items, { placeHolder: t.editor.pickRoot }))?.project;
}
