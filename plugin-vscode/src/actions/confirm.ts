/** The shared undo flow's confirmations, as VS Code's own dialogs. */
import type { FileWrite, Obstacle, Remedy } from "turnback/protocol";
import { type Confirmation, intentTitle, obstacleText, reveal, writeBadges } from "turnback/view";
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
  const lines = obstacle.overlaps
    .slice(0, 3)
    .map(({ lines }) => t.lines(lines.start + 1, lines.start + lines.count));
  const first = index < MAX_QUOTED ? obstacle.overlaps[0] : undefined;
  return stacked(
    joined(reveal(obstacle.path), ...lines, obstacleText(obstacle, t)),
    first && quote(t.now, first.current),
    first && quote(t.wanted, first.wanted),
  );
}

function detailOf({ outcome, obstacles, remedies, renewed, error }: Confirmation): string {
  const isReady = outcome.verdict === "done";
  const count = outcome.files.length;
  // What deserves a second look must not fall off the end of the list.
  const weight = ({ forced, incidental }: FileWrite): number => Number(forced || incidental);
  const files = outcome.files.toSorted((one, other) => weight(other) - weight(one));
  const paragraphs = [
    error && t.failed(error),
    renewed && t.renewed,
    outcome.running.length > 0 && t.agentRunning,
    obstacles.length > 0 && listing(t.needsAttention(obstacles.length), obstacles.map(obstacleLines)),
    (isReady || count > 0) &&
      listing(isReady ? t.willWrite(count) : t.couldWrite(count), files.map(writeLine)),
    isReady ? t.reversible : remedies.length ? t.blocked : t.impossible,
  ];
  return paragraphs.filter(Boolean).join("\n\n");
}

function buttonsOf({
  intent,
  outcome,
  remedies,
  choices,
}: Confirmation): (MessageItem & { remedy?: Remedy })[] {
  if (outcome.verdict === "done") return [{ title: t.confirm[intent.action] }];
  return remedies
    .filter((remedy) => !choices[remedy])
    .map((remedy) => ({ title: t.editor.remedy[remedy], remedy }));
}

/** A remedy only leads to a new preview, so Enter never overwrites anything unseen. False if cancelled. */
export async function askUntilDone(project: Project): Promise<boolean> {
  const { flow } = project.store;
  for (let asked = flow.confirmation.get(); asked; asked = flow.confirmation.get()) {
    const options = { modal: true, detail: detailOf(asked) };
    const answer = await window.showWarningMessage(
      project.named(intentTitle(asked.intent, t)),
      options,
      ...buttonsOf(asked),
    );
    if (!answer) {
      flow.cancel();
      return false;
    }
    await (answer.remedy ? flow.choose(answer.remedy, true) : flow.confirm());
  }
  return true;
}
