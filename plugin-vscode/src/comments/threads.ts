/** The history's comments as VS Code's threads: on each file, and on the recorded versions that are in sight. */
import type { Comment } from "turnback/protocol";
import { commentBadges } from "turnback/view";
import {
  type CommentController,
  CommentMode,
  type CommentThread,
  CommentThreadCollapsibleState,
  type MarkdownString,
  Range,
  type Comment as ThreadComment,
  type Uri,
  window,
} from "vscode";
import { versionAt } from "../editor/versions.js";
import type { Project } from "../project.js";
import type { Projects } from "../projects.js";
import { t } from "../strings/index.js";
import { joined, labelsOf } from "../wording.js";

/** What the menus on a comment are given. While it is edited, VS Code puts the typed text in `body`. */
export interface ShownComment extends ThreadComment {
  body: string | MarkdownString;
  project: Project;
  comment: Comment;
  thread: CommentThread;
}

interface Placed {
  project: Project;
  uri: Uri;
  comment: Comment;
}

export function show(thread: CommentThread, project: Project, comment: Comment, mode = CommentMode.Preview) {
  const shown: ShownComment = {
    body: comment.text,
    mode,
    author: { name: t.editor.you },
    label: joined(...labelsOf(commentBadges(comment, t))),
    timestamp: new Date(comment.at),
    ...{ project, comment, thread },
  };
  thread.comments = [shown];
}

async function placedComments(projects: Projects): Promise<Placed[]> {
  const placed = projects.all.flatMap((project) =>
    project.comments.map((comment) => ({ project, uri: project.uriOf(comment.path), comment })),
  );
  for (const { uri } of new Set(window.visibleTextEditors.map(({ document }) => document))) {
    const version = await versionAt(projects, uri);
    if (version?.state?.kind !== "file" || !version.project.comments.length) continue;
    const { project, path, state } = version;
    const own = await project.service.comments({ path, version: state.hash });
    placed.push(...own.filter(({ lines }) => lines.count > 0).map((comment) => ({ project, uri, comment })));
  }
  return placed;
}

/** Gives the function that brings the threads up to date. */
export function followComments(controller: CommentController, projects: Projects): () => Promise<void> {
  let threads = new Map<string, { thread: CommentThread; drawn: string }>();

  function draw({ project, uri, comment }: Placed, known?: { thread: CommentThread; drawn: string }) {
    const drawn = JSON.stringify(comment);
    // Drawing it again would drop an edit under way, and lose the place that VS Code tracks through typing.
    if (known && (known.drawn === drawn || known.thread.comments[0]?.mode === CommentMode.Editing))
      return known;
    const { start, count } = comment.lines;
    const range = new Range(start, 0, start + Math.max(count, 1) - 1, 0);
    const thread = known?.thread ?? controller.createCommentThread(uri, range, []);
    const { Collapsed, Expanded } = CommentThreadCollapsibleState;
    thread.range = range;
    thread.canReply = false;
    thread.label = t.editor.forAgent;
    thread.collapsibleState = comment.told ? Collapsed : Expanded;
    show(thread, project, comment);
    return { thread, drawn };
  }

  return async () => {
    const next: typeof threads = new Map();
    for (const placed of await placedComments(projects)) {
      const key = `${placed.project.root} ${placed.comment.id} ${placed.uri}`;
      next.set(key, draw(placed, threads.get(key)));
    }
    for (const [key, { thread }] of threads) if (!next.has(key)) thread.dispose();
    threads = next;
  };
}
