/** Looking back: a file's versions, and the checkpoints. */
import type { FileVersion, TurnSummary } from "turnback/protocol";
import { imageType } from "turnback/view";
import { type QuickPickItem, window } from "vscode";
import { restore } from "../actions/decide.js";
import { BYTES_SCHEME, TEXT_SCHEME, versionUri } from "../editor/versions.js";
import { type ProjectFile, TURNS_PER_PAGE } from "../project.js";
import type { Projects } from "../projects.js";
import { t } from "../strings/index.js";
import { countsText, joined, oneLine, tell, timeText, withoutIcons } from "../wording.js";
import { chooseProject } from "./choose-project.js";
import { showSides } from "./diffs.js";

/** Newest first, a page at a time. `load` is given the last entry so far. */
async function pickBack<Entry>(
  title: string,
  whenEmpty: string,
  load: (last?: Entry) => Promise<Entry[]>,
  itemOf: (entry: Entry) => QuickPickItem,
): Promise<Entry | undefined> {
  for (let last: Entry | undefined; ; ) {
    const entries = await load(last);
    if (entries.length === 0) return void tell(whenEmpty);
    const items: (QuickPickItem & { entry?: Entry })[] = entries.map((entry) => ({
      ...itemOf(entry),
      entry,
    }));
    if (entries.length === TURNS_PER_PAGE) items.push({ label: `$(ellipsis) ${t.older}`, alwaysShow: true });
    const chosen = await window.showQuickPick(items, { title, matchOnDescription: true });
    if (!chosen || chosen.entry) return chosen?.entry;
    last = entries.at(-1);
  }
}

export function writerOf({ author, turn }: Pick<FileVersion, "author" | "turn">): string {
  if (author === "outside") return t.editor.notAnAgent;
  const isAgents = author === "agent" || author === "uncertain";
  return joined(isAgents && !!turn && t.turn(turn), (author !== "agent" || !turn) && t.author[author]);
}

export async function showFileHistory(file: ProjectFile): Promise<void> {
  const { project, path } = file;
  const version = await pickBack<FileVersion>(
    joined(t.history, withoutIcons(path)),
    t.noHistory,
    (last) => project.service.history({ path, before: last?.edit, limit: TURNS_PER_PAGE }),
    (it) => ({
      label: withoutIcons(joined(writerOf(it), it.author !== "outside" && oneLine(it.prompt ?? ""))),
      description: withoutIcons(joined(countsText(it), it.tool, timeText(it.at))),
    }),
  );
  if (!version) return;
  const scheme = imageType(path) ? BYTES_SCHEME : TEXT_SCHEME;
  const sideOf = (side: "before" | "after") => versionUri(file, { state: version[side] }, scheme);
  await showSides({ ...file, before: sideOf("before"), after: sideOf("after") }, writerOf(version));
}

export async function chooseCheckpoint(projects: Projects): Promise<void> {
  const project = await chooseProject(projects.all);
  if (!project) return;
  const chosen = await pickBack<TurnSummary>(
    t.editor.pickTurn,
    t.editor.noHistory,
    async (last) => (await project.service.log({ before: last?.turn, limit: TURNS_PER_PAGE })).reverse(),
    (it) => ({
      label: withoutIcons(joined(t.turn(it.turn), oneLine(it.prompt))),
      description: joined(t.files(it.files.length), countsText(it), timeText(it.startedAt)),
    }),
  );
  if (chosen) await restore(project, chosen.turn);
}
