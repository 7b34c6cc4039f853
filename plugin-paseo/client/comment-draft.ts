/** The comment being written. It outlives the views, which Paseo unmounts freely. */
import type { Comment } from "turnback/protocol";
import { type CommentPlace, commentActions, createCell, linesBetween, type ReviewStore } from "turnback/view";

interface CommentDraft {
  /** New lines, or the comment that is being edited. */
  about: CommentPlace | Comment;
  /** The line that was pressed first, counted from 1. */
  anchor?: number;
  text: string;
  busy?: boolean;
}

export function createCommentDraft(store: ReviewStore) {
  const current = createCell<CommentDraft | undefined>(undefined);
  const { add, edit } = commentActions(store);
  const close = () => current.set(undefined);
  function update(change: Partial<CommentDraft>): void {
    const draft = current.get();
    if (draft) current.set({ ...draft, ...change });
  }

  return {
    current,
    close,
    type: (text: string) => update({ text }),
    edit: (comment: Comment) => current.set({ about: comment, text: comment.text }),
    /** A second line of the same version makes a range. What was typed stays. */
    choose(path: string, version: string, line: number): void {
      const { about, anchor = line, text = "" } = current.get() ?? {};
      const isNew = !!about && "version" in about;
      const from = isNew && about.path === path && about.version === version ? anchor : line;
      current.set({
        about: { path, version, lines: linesBetween(from, line) },
        anchor: from,
        text: isNew ? text : "",
      });
    },
    async save(): Promise<void> {
      const draft = current.get();
      if (!draft) return;
      const { about, text } = draft;
      update({ busy: true });
      if (await ("version" in about ? add(about, text) : edit(about, text))) close();
      else update({ busy: false });
    },
  };
}
