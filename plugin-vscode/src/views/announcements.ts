/** What opens by itself as an agent works. Nothing does for work done before the window opened. */
import type { TurnSummary } from "turnback/protocol";
import { controlsOf, hasRows, turnNoticeText } from "turnback/view";
import { type Disposable, window } from "vscode";
import { keep, undo } from "../actions/decide.js";
import type { Project } from "../project.js";
import type { Projects } from "../projects.js";
import { setting } from "../settings.js";
import { t } from "../strings/index.js";
import { countsText, joined, showFailure, withoutLinks } from "../wording.js";
import { showChanges } from "./changes-pick.js";
import { showPendingDiff } from "./diffs.js";
import { showTurn } from "./multi-diff.js";

async function notify(project: Project, summary: TurnSummary): Promise<void> {
  const { turn, files, notices: [notice, ...more] = [] } = summary;
  const edited = files.length > 0 && joined(t.edited(files.length), countsText(summary));
  const beyond = notice && joined(turnNoticeText(notice, t), more.length > 0 && t.more(more.length));
  const text = withoutLinks(project.named(joined(t.turn(turn), edited, beyond)));
  const buttons = controlsOf(summary).keep ? [t.review, t.keep, t.undo] : [];
  const answer = await (notice ? window.showWarningMessage : window.showInformationMessage)(text, ...buttons);
  const target = { scope: { kind: "turn", turn }, pendingOnly: true } as const;
  if (answer === t.review) await showTurn(project, turn);
  else if (answer) await (answer === t.keep ? keep : undo)(project, target);
}

export function announceWork(projects: Projects): Disposable {
  const openedAt = Date.now();
  const seen = new WeakMap<Project, { edit: number; end: number }>();

  async function announceEnd(project: Project, turn: TurnSummary): Promise<void> {
    const way = setting("showAtTurnEnd");
    if (way === "notification") await notify(project, turn);
    else if (way === "list") await showChanges(projects);
    else if (way === "diff") await showTurn(project, turn.turn);
  }

  function announce(project: Project): void {
    const changes = [...project.pending.values()].flat();
    const lastEdit = (change: { edits: number[] }): number => change.edits.at(-1) ?? 0;
    const newest = changes.toSorted((one, other) => lastEdit(other) - lastEdit(one));
    const edit = newest[0] ? lastEdit(newest[0]) : 0;
    const last = seen.get(project) ?? { edit, end: openedAt };
    const ended = project.turns.filter(({ endedAt }) => (endedAt ?? 0) > last.end);
    const end = Math.max(last.end, ...ended.map(({ endedAt }) => endedAt ?? 0));
    seen.set(project, { edit: Math.max(edit, last.edit), end });
    if (!setting("autoTrigger")) return;

    const fresh =
      setting("showDiffAfterEdit") && newest.find((it) => lastEdit(it) > last.edit && hasRows(it));
    if (fresh) showPendingDiff({ project, path: fresh.path }, { preserveFocus: true }).catch(showFailure);
    const turn = ended.findLast(
      (it) => !it.source && (it.notices?.length || (it.files.length > 0 && controlsOf(it).keep)),
    );
    if (turn) announceEnd(project, turn).catch(showFailure);
  }

  return projects.onDidChange(() => projects.all.forEach(announce));
}
