import { commands, extensions, type Memento, type Uri } from "vscode";
import type { Projects } from "../projects.js";
import { t } from "../strings/index.js";
import { chooseProject } from "../views/choose-project.js";
import { tell } from "../wording.js";

/** As much of the built-in Git extension's API as is used. */
interface GitExtension {
  enabled: boolean;
  getAPI(version: 1): { getRepository(uri: Uri): { inputBox: { value: string } } | null };
}

/** `source` is the repository whose button was pressed. It replaces the last draft, and keeps what was typed. */
export async function draftCommitMessage(
  projects: Projects,
  state: Memento,
  source?: { rootUri?: Uri },
): Promise<void> {
  const own = source?.rootUri && (await projects.filesAt(source.rootUri)).find(({ path }) => path === "");
  const project = own?.project ?? (await chooseProject(projects.all));
  if (!project) return;
  const git = await extensions.getExtension<GitExtension>("vscode.git")?.activate();
  const box = git?.enabled && git.getAPI(1).getRepository(project.uriOf(""))?.inputBox;
  if (!box) return tell(t.editor.noRepository);
  const draft = await projects.backend.draftCommitMessage(project.root);
  if (!draft) return tell(t.editor.nothingKept);
  const key = `commitDraft ${project.root}`;
  const drafted = new Set(`${state.get(key, "")}\n${draft}`.split("\n").filter(Boolean));
  const typed = box.value.split("\n").filter((line) => !drafted.has(line));
  box.value = [typed.join("\n").trim(), draft].filter(Boolean).join("\n\n");
  await state.update(key, draft);
  await commands.executeCommand("workbench.view.scm");
}
