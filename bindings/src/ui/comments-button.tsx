/** All comments in one list, and the copy for an agent that cannot be told. */
import { ClipboardCopy, MessageSquare } from "lucide-react";
import { useState } from "react";
import { errorNotice, revealLines, useComments } from "../view.js";
import { CommentView } from "./comment.js";
import { useUi } from "./context.js";
import { Button, IconButton, PathLabel } from "./controls.js";
import { Dialog } from "./dialog.js";

export function CommentsButton() {
  const { store, t } = useUi();
  const comments = useComments(store).value ?? [];
  const [listed, setListed] = useState(false);
  /** They count as told by now, so they must reach the user even where the clipboard is denied. */
  const [uncopied, setUncopied] = useState<string>();
  const untold = comments.filter(({ told }) => !told).length;

  async function copy(): Promise<void> {
    const text = await store.service.takeComments({}).catch((cause) => store.notify(errorNotice(cause)));
    if (!text) return;
    try {
      await navigator.clipboard.writeText(text);
      store.notify({ kind: "commentsCopied" });
    } catch {
      setUncopied(text);
    }
    await store.queries.refresh();
  }

  return (
    <>
      {comments.length > 0 && (
        <Button
          look="quiet"
          icon={MessageSquare}
          aria-label={t.comments.all(comments.length)}
          title={t.comments.all(comments.length)}
          onClick={() => setListed(true)}
        >
          {comments.length}
        </Button>
      )}
      {untold > 0 && <IconButton icon={ClipboardCopy} label={t.comments.copy(untold)} onClick={copy} />}
      {listed && (
        <Dialog title={t.comments.all(comments.length)} onClose={() => setListed(false)}>
          <p className="muted">{t.comments.untoldHint}</p>
          {comments.map((comment) => (
            <CommentView key={comment.id} comment={comment}>
              <PathLabel path={comment.path} />
              {comment.quote && <pre>{revealLines(comment.quote)}</pre>}
            </CommentView>
          ))}
        </Dialog>
      )}
      {uncopied !== undefined && (
        <Dialog title={t.comments.copyByHand} onClose={() => setUncopied(undefined)}>
          <textarea
            className="field code-field"
            aria-label={t.comments.copyByHand}
            data-initial=""
            readOnly
            rows={12}
            value={uncopied}
            onFocus={(event) => event.target.select()}
          />
        </Dialog>
      )}
    </>
  );
}
