import { linesBetween } from "turnback/view";
import { CommentMode, type CommentReply, env, type Uri, workspace } from "vscode";
import type { Handlers } from "../commands.js";
import { linesOnDisk } from "../editor/lines.js";
import { versionAt } from "../editor/versions.js";
import type { Project } from "../project.js";
import type { Projects } from "../projects.js";
import { t } from "../strings/index.js";
import { chooseProject } from "../views/choose-project.js";
import { tell } from "../wording.js";
import { type ShownComment, show } from "./threads.js";

export function commentHandlers(projects: Projects): Handlers {
  const written = ({ store }: Project, request: Promise<unknown>) => request.then(store.queries.refresh);

  /** The file, and the lines as its history counts them. */
  async function placeOf(uri: Uri, lines: number[]) {
    const version = await versionAt(projects, uri);
    if (version)
      return { ...version, lines, version: version.state?.kind === "file" ? version.state.hash : undefined };
    const file = await projects.fileAt(uri);
    const document = await workspace.openTextDocument(uri);
    return (
      file && { ...file, lines: await linesOnDisk(projects.backend, document, lines), version: undefined }
    );
  }

  return {
    async "comment.add"({ thread, text }: CommentReply) {
      const place = await placeOf(thread.uri, [thread.range?.start.line ?? 0, thread.range?.end.line ?? 0]);
      if (!place) return tell(t.editor.noFile);
      const {
        project,
        path,
        version,
        lines: [first, last],
      } = place;
      // VS Code has emptied the box by now, so the text must not be lost.
      if (first === undefined || last === undefined) {
        await env.clipboard.writeText(text);
        return tell(t.editor.saveToComment);
      }
      const lines = linesBetween(first + 1, last + 1);
      await written(project, project.service.addComment({ path, version, lines, text }));
      thread.dispose();
    },
    "comment.edit": ({ thread, project, comment }: ShownComment) =>
      show(thread, project, comment, CommentMode.Editing),
    "comment.cancel": ({ thread, project, comment }: ShownComment) => show(thread, project, comment),
    async "comment.save"({ thread, project, comment, body }: ShownComment) {
      const text = typeof body === "string" ? body : body.value;
      show(thread, project, await project.service.editComment({ id: comment.id, text }));
      await project.store.queries.refresh();
    },
    "comment.remove": ({ project, comment }: ShownComment) =>
      written(project, project.service.removeComment({ id: comment.id })),
    async copyComments() {
      const waiting = projects.all.filter(({ comments }) => comments.some(({ told }) => !told));
      const project = await chooseProject(waiting, t.editor.noComments);
      const text = await project?.service.takeComments({});
      if (!text) return;
      await env.clipboard.writeText(text);
      tell(t.notice.commentsCopied);
    },
  };
}
