import { Pencil, Trash2 } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useState } from "react";
import type { Comment } from "../protocol.js";
import { commentActions, commentBadges } from "../view.js";
import { useUi } from "./context.js";
import { Badges, Button, IconButton } from "./controls.js";

interface CommentFormProps {
  initial?: string;
  /** Gives whether it was saved. */
  onSave(text: string): Promise<boolean>;
  onClose(): void;
  /** Stands beside the buttons. */
  children?: ReactNode;
}

export function CommentForm({ initial = "", onSave, onClose, children }: CommentFormProps) {
  const { t } = useUi();
  const [text, setText] = useState(initial);
  const [busy, setBusy] = useState(false);
  const ready = text.trim() !== "" && !busy;
  async function save(): Promise<void> {
    if (!ready) return;
    setBusy(true);
    if (await onSave(text)) onClose();
    setBusy(false);
  }
  function onKeyDown(event: KeyboardEvent): void {
    // Neither the panel nor its host may take typing for shortcuts.
    event.stopPropagation();
    if (event.nativeEvent.isComposing) return;
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) void save();
    if (event.key === "Escape" && text === initial) onClose();
  }
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: keys for the fields inside
    <div className="comment-form" onKeyDown={onKeyDown}>
      <textarea
        className="field"
        aria-label={t.comments.field}
        placeholder={t.comments.placeholder}
        // biome-ignore lint/a11y/noAutofocus: the user has just asked to write
        autoFocus
        rows={3}
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      {children}
      <span className="actions">
        <Button onClick={onClose}>{t.cancel}</Button>
        <Button look="primary" aria-disabled={!ready} onClick={save}>
          {t.comments.save}
        </Button>
      </span>
    </div>
  );
}

/** `children` say more of its place, where the lines above it do not. */
export function CommentView({ comment, children }: { comment: Comment; children?: ReactNode }) {
  const { store, t } = useUi();
  const [editing, setEditing] = useState(false);
  const { edit, remove } = commentActions(store);
  return (
    <div className="comment" role="note" tabIndex={-1}>
      {children}
      <div className="comment-head">
        {comment.lines.count > 0 && <span className="muted">{t.span(comment.lines)}</span>}
        <Badges badges={commentBadges(comment, t)} />
        <span className="actions">
          <IconButton icon={Pencil} label={t.comments.edit} onClick={() => setEditing(true)} />
          <IconButton icon={Trash2} label={t.comments.remove} onClick={() => remove(comment)} />
        </span>
      </div>
      {editing ? (
        <CommentForm
          initial={comment.text}
          onSave={(text) => edit(comment, text)}
          onClose={() => setEditing(false)}
        />
      ) : (
        <p>{comment.text}</p>
      )}
    </div>
  );
}
