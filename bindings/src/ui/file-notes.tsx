import { useState } from "react";
import type { Change, State } from "../protocol.js";
import { type DiffFile, imageType, isImage, notesOf, useQuery } from "../view.js";
import { useUi } from "./context.js";

export function FileNotes({ file, change }: { file: DiffFile; change: Change }) {
  const { t } = useUi();
  return (
    <>
      {notesOf(change, t).map((note) => (
        <p key={note} className="note">
          {note}
        </p>
      ))}
      {isImage(change) && <Images file={file} before={change.before} after={change.after} />}
    </>
  );
}

export function Images({ file, before, after }: { file: DiffFile; before: State; after: State }) {
  return (
    <div className="images">
      {before.kind === "file" && <Picture file={file} side="before" hash={before.hash} />}
      {after.kind === "file" && <Picture file={file} side="after" hash={after.hash} />}
    </div>
  );
}

/** An `img` runs no script, so an SVG is safe here. */
function Picture({ file, side, hash }: { file: DiffFile; side: "before" | "after"; hash: string }) {
  const { store, t } = useUi();
  const [size, setSize] = useState("");
  const { value, error, errorKind } = useQuery(store, "fixed", ["bytes", hash], () =>
    store.service.content({ pair: file.pair, side, as: "base64" }),
  );
  return (
    <figure className={side}>
      <figcaption>
        {t[side]} <span className="muted">{error === undefined ? size : t.failed(error, errorKind)}</span>
      </figcaption>
      {value !== undefined && (
        <img
          alt={`${t[side]}: ${file.path}`}
          src={`data:${imageType(file.path)};base64,${value}`}
          onLoad={({ currentTarget }) =>
            setSize(`${currentTarget.naturalWidth} × ${currentTarget.naturalHeight}`)
          }
        />
      )}
    </figure>
  );
}
