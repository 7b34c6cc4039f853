import { window } from "vscode";
import { linesOnDisk } from "../editor/lines.js";
import type { Projects } from "../projects.js";
import { t } from "../strings/index.js";
import { joined, oneLine, tell, timeText, withoutLinks } from "../wording.js";
import { showChange } from "./diffs.js";
import { writerOf } from "./history.js";

/** Says which turn wrote the line at the cursor, and offers that edit's diff. */
export async function showWriter(projects: Projects): Promise<void> {
  const editor = window.activeTextEditor;
  const file = editor && (await projects.fileAt(editor.document.uri));
  if (!file) return tell(t.editor.noFile);
  const { project, path } = file;
  const { document, selection } = editor;
  const { runs } = await project.backend.why(project.root, path);
  const [line] = await linesOnDisk(project.backend, document, [selection.active.line]);
  if (line === undefined) return tell(t.editor.typedLine);
  const origin = runs.findLast((run) => run.lines.start <= line)?.origin;
  if (!origin) return tell(t.editor.olderLine);

  const { edit, agent, tool, prompt, at } = origin;
  const who = joined(writerOf(origin), oneLine(prompt ?? ""), agent, tool, timeText(at));
  const text = withoutLinks(t.editor.lineBy(selection.active.line + 1, who));
  if (!(await window.showInformationMessage(text, t.showDiff))) return;
  const [change] = (await project.service.changes({ scope: { kind: "edit", edit } })).changes;
  if (change) await showChange(project, change, writerOf(origin));
}
