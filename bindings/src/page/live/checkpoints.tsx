/** Naming the workspace as it is, and going back to a name or a time. */
import { Flag } from "lucide-react";
import { useState } from "react";
import { useUi } from "../../ui/context.js";
import { Button, Problem } from "../../ui/controls.js";
import { Dialog } from "../../ui/dialog.js";
import { Time } from "../../ui/time.js";
import { type Failure, failureOf, reveal, useQuery } from "../../view.js";
import { usePageStrings } from "../strings.js";

export function CheckpointsButton() {
  const p = usePageStrings();
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button look="quiet" className="shrinking" icon={Flag} onClick={() => setOpen(true)}>
        {p.checkpoints}
      </Button>
      {open && <CheckpointsDialog onClose={() => setOpen(false)} />}
    </>
  );
}

function CheckpointsDialog({ onClose }: { onClose(): void }) {
  const { store, t } = useUi();
  const p = usePageStrings();
  const { value: checkpoints, ...unlisted } = useQuery(store, "live", ["checkpoints"], () =>
    store.service.checkpoints({}),
  );
  const [unsaved, setUnsaved] = useState<Failure>();

  async function save(name: string): Promise<boolean> {
    const failure = await store.service.checkpoint({ name }).then(() => undefined, failureOf);
    setUnsaved(failure);
    await store.queries.refresh();
    return !failure;
  }

  async function restore(at: string): Promise<boolean> {
    onClose();
    await store.flow.begin({ action: "restoreAt", at });
    return true;
  }

  return (
    <Dialog title={p.checkpoints} onClose={onClose}>
      <p className="muted">{p.checkpointsHint}</p>
      <Problem of={unsaved ?? unlisted} />
      <FieldRow label={p.checkpointName} action={p.saveCheckpoint} onSubmit={save} initial />
      <ul className="boxed">
        {checkpoints
          ?.toSorted((a, b) => b.at - a.at)
          .map(({ name, at }) => (
            <li key={name} className="list-row">
              <span className="clipped">{reveal(name)}</span>
              <Time at={at} />
              <Button aria-label={`${t.confirm.restoreAt} ${reveal(name)}`} onClick={() => restore(name)}>
                {t.confirm.restoreAt}
              </Button>
            </li>
          ))}
      </ul>
      <FieldRow label={p.time} action={p.restoreTo} onSubmit={restore} />
    </Dialog>
  );
}

interface FieldRowProps {
  label: string;
  action: string;
  initial?: boolean;
  /** Gives whether the text was taken. */
  onSubmit(text: string): Promise<boolean>;
}

function FieldRow({ label, action, initial, onSubmit }: FieldRowProps) {
  const [text, setText] = useState("");
  return (
    <form
      className="field-row"
      onSubmit={async (event) => {
        event.preventDefault();
        if (text.trim() && (await onSubmit(text.trim()))) setText("");
      }}
    >
      <input
        className="field"
        aria-label={label}
        placeholder={label}
        data-initial={initial ? "" : undefined}
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      <Button type="submit" aria-disabled={!text.trim()}>
        {action}
      </Button>
    </form>
  );
}
