/** The shared undo flow's confirmations, as VS Code's own dialogs. */
import type { FileWrite, Obstacle } from "turnback/protocol";
import {
  type Choice,
  type Confirmation,
  costOf,
  intentTitle,
  obstacleText,
  remarksOf,
  reveal,
  turnNoticeText,
  writeBadges,
} from "turnback/view";
import { type MessageItem, window } from "vscode";
import type { Project } from "../project.js";
import { t } from "../strings/index.js";
import { countsText, joined, labelsOf, oneLine, stacked } from "../wording.js";

const MAX_LISTED = 12;
/** A dialog cannot scroll on every system, so only so many conflicts are quoted. */
const MAX_QUOTED = 2;
const MAX_QUOTED_LINES = 4;

function listing(heading: string, lines: string[]): string {
  const rest = lines.length - MAX_LISTED;
  return stacked(heading, ...lines.slice(0, MAX_LISTED), rest > 0 && t.more(rest));
}

function writeLine(write: FileWrite): string {
  return joined(reveal(write.path), countsText(write), ...labelsOf(writeBadges(write, t)));
}

function quote(label: string, text: string): string {
  const lines = text.replace(/\r?\n$/, "").split("\n");
  const shown = lines.slice(0, MAX_QUOTED_LINES).map((line) => reveal(oneLine(line)));
  if (lines.length === 1) return `${label}: ${shown[0] || t.noText}`;
  const rest = lines.length - shown.length;
  return stacked(`${label}:`, ...shown.map((line) => `│ ${line}`), rest > 0 && `│ … ${t.more(rest)}`);
}

function obstacleLines(obstacle: Obstacle, index: number): string {
  const lines = obstacle.overlaps.slice(0, 3).map(({ lines }) => t.span(lines));
  const first = index < MAX_QUOTED ? obstacle.overlaps[0] : undefined;
  return stacked(
    joined(reveal(obstacle.path), ...lines, obstacleText(obstacle, t)),
    first && quote(t.editor.now, first.current),
    first && quote(t.editor.wanted, first.wanted),
    first && quote(t.conflict.written(first.turn ?? undefined), first.written),
  );
}

/** The merge editor loses nothing, so it is the one that Enter presses. */
function offered({ remedies, choices }: Confirmation): Choice[] {
  const open = remedies.filter((choice) => !choices[choice]);
  return open.toSorted((one, other) => Number(other === "merge") - Number(one === "merge"));
}

function detailOf(asked: Confirmation, prompt: string | undefined): string {
  const { intent, outcome, obstacles, remedies, renewed, error, errorKind } = asked;
  const isReady = outcome.verdict === "done";
  const count = outcome.files.length;
  // What deserves a second look must not fall off the end of the list.
  const weight = ({ forced, incidental }: FileWrite): number => Number(forced || incidental);
  const files = outcome.files.toSorted((one, other) => weight(other) - weight(one));
  const costs = offered(asked).map((choice) => {
    const cost = !isReady && costOf(choice, asked, t);
    return cost && `${t.editor.remedy[choice]}: ${cost}`;
  });
  const notices = (outcome.notices ?? []).map((it) =>
    joined(turnNoticeText(it, t), reveal(it.command ?? "")),
  );
  const paragraphs = [
    prompt && `“${reveal(oneLine(prompt))}”`,
    error && t.failed(error, errorKind),
    renewed && t.renewed,
    outcome.running.length > 0 && t.agentRunning,
    notices.length > 0 && listing(t.beyondUndo, notices),
    ...remarksOf(asked, t),
    obstacles.length > 0 && listing(t.needsAttention(obstacles.length), obstacles.map(obstacleLines)),
    (isReady || count > 0) &&
      listing(isReady ? t.willWrite(count) : t.couldWrite(count), files.map(writeLine)),
    stacked(...costs),
    isReady ? intent.action !== "redo" && t.reversible : remedies.length ? t.blocked : t.impossible,
  ];
  return paragraphs.filter(Boolean).join("\n\n");
}

function buttonsOf(asked: Confirmation): (MessageItem & { choice?: Choice })[] {
  const buttons = offered(asked).map((choice) => ({ title: t.editor.remedy[choice], choice }));
  if (asked.outcome.verdict !== "done") return buttons;
  const wider = buttons.filter(({ choice }) => choice === "kept" || choice === "otherSessions");
  return [{ title: t.confirm[asked.intent.action] }, ...wider];
}

async function promptOf({ service }: Project, { intent }: Confirmation): Promise<string | undefined> {
  const scope = "target" in intent ? intent.target.scope : undefined;
  return scope && "turn" in scope ? (await service.log({ turn: scope.turn }))[0]?.prompt : undefined;
}

/**
 * A choice that takes more only leads to a new preview, so Enter never overwrites anything unseen.
 * Gives what was confirmed last, and false if the user cancelled.
 */
export async function askUntilDone(project: Project): Promise<Confirmation | undefined | false> {
  const { flow } = project.store;
  let confirmed: Confirmation | undefined;
  for (let asked = flow.confirmation.get(); asked; asked = flow.confirmation.get()) {
    const options = { modal: true, detail: detailOf(asked, await promptOf(project, asked)) };
    const title = project.named(intentTitle(asked.intent, t));
    const answer = await window.showWarningMessage(title, options, ...buttonsOf(asked));
    if (!answer) {
      flow.cancel();
      return false;
    }
    if (answer.choice) await flow.choose(answer.choice, true);
    if (answer.choice && answer.choice !== "merge") continue;
    confirmed = flow.confirmation.get();
    await flow.confirm();
  }
  return confirmed;
}
