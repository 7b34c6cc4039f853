/** The quick pick of files that wait for review. It stays open while they are kept one by one. */
import { badgesOf, splitPath } from "turnback/view";
import {
  commands,
  type QuickInputButton,
  type QuickPickItem,
  QuickPickItemKind,
  ThemeIcon,
  window,
} from "vscode";
import { keep, undo } from "../actions/decide.js";
import type { ProjectFile } from "../project.js";
import type { Projects } from "../projects.js";
import { t } from "../strings/index.js";
import { countsText, joined, labelsOf, showFailure, tell, withoutIcons } from "../wording.js";
import { showPendingDiff } from "./diffs.js";
import { iconOf } from "./icons.js";
import { showPending } from "./multi-diff.js";

interface Item extends QuickPickItem {
  file?: ProjectFile;
  accept?(): Thenable<unknown>;
}

const KEEP: QuickInputButton = { iconPath: new ThemeIcon("check"), tooltip: t.keep };
const UNDO: QuickInputButton = { iconPath: new ThemeIcon("discard"), tooltip: t.undo };

function itemsOf(projects: Projects): Item[] {
  const files = projects.pendingFiles();
  const listed = files.map((file): Item => {
    const { project, path, changes } = file;
    const { folder, name } = splitPath(path);
    const badges = new Set(labelsOf(changes.flatMap((change) => badgesOf(change, t))));
    const place = projects.all.length > 1 ? `${project.name}/${folder}` : folder;
    return {
      label: withoutIcons(name),
      description: withoutIcons(joined(place, countsText(changes), ...badges)),
      iconPath: iconOf({ kind: changes.at(-1)?.kind }),
      buttons: [KEEP, UNDO],
      file,
      accept: () => showPendingDiff(file),
    };
  });
  return [
    ...listed,
    { label: "", kind: QuickPickItemKind.Separator },
    { label: `$(diff-multiple) ${t.editor.openAll}`, accept: () => showPending(files) },
    { label: `$(check-all) ${t.keepAll}`, accept: () => commands.executeCommand("turnback.keepAll") },
    { label: `$(discard) ${t.undoAll}`, accept: () => commands.executeCommand("turnback.undoAll") },
  ];
}

export async function showChanges(projects: Projects): Promise<void> {
  await projects.catchUp();
  if (projects.pendingFiles().length === 0) return tell(t.nothingPending);
  const pick = window.createQuickPick<Item>();
  const fill = (): void => {
    const count = projects.pendingFiles().length;
    if (count === 0) pick.hide();
    pick.title = t.editor.toReview(t.files(count));
    pick.items = itemsOf(projects);
  };
  const following = projects.onDidChange(fill);
  pick.placeholder = t.filter;
  pick.matchOnDescription = true;
  pick.keepScrollPosition = true;
  pick.onDidAccept(() => {
    pick.selectedItems[0]?.accept?.().then(undefined, showFailure);
    pick.hide();
  });
  pick.onDidTriggerItemButton(({ item: { file }, button }) => {
    if (file) void (button === KEEP ? keep : undo)(file.project, file.project.pendingTarget(file.path));
  });
  pick.onDidHide(() => {
    following.dispose();
    pick.dispose();
  });
  fill();
  pick.show();
}
