/** Where comments can be written: in files that recent turns changed, and on their recorded versions. */
import { comments, Disposable, Range, type TextDocument, window } from "vscode";
import { versionAt } from "../editor/versions.js";
import type { Projects } from "../projects.js";
import { t } from "../strings/index.js";
import { followComments } from "./threads.js";

export function showComments(projects: Projects): Disposable {
  async function takesComments({ uri }: TextDocument): Promise<boolean> {
    const version = await versionAt(projects, uri);
    if (version) return version.state?.kind === "file";
    return (await projects.filesAt(uri)).some(({ project, path }) => project.changedPaths().includes(path));
  }

  const controller = comments.createCommentController("turnback", "Turnback");
  controller.options = { prompt: t.comments.placeholder, placeHolder: t.comments.placeholder };
  const update = followComments(controller, projects);
  let updating = Promise.resolve();
  let offeredFor = "";

  function refresh(): void {
    // The tree says why, if the history cannot be read.
    updating = updating.then(update).catch(() => {});
    const paths = JSON.stringify(projects.all.map((project) => project.changedPaths()));
    if (paths === offeredFor) return;
    offeredFor = paths;
    // Setting it has VS Code ask again.
    controller.commentingRangeProvider = {
      provideCommentingRanges: async (document) =>
        (await takesComments(document)) ? [new Range(0, 0, document.lineCount - 1, 0)] : [],
    };
  }

  return Disposable.from(
    controller,
    projects.onDidChange(refresh),
    window.onDidChangeVisibleTextEditors(refresh),
  );
}
