import { Copy, TriangleAlert } from "lucide-react";
import { useState } from "react";
import type { Notice } from "../protocol.js";
import { reveal, turnNoticeText } from "../view.js";
import { copyText } from "./clipboard.js";
import { useUi } from "./context.js";
import { IconButton } from "./controls.js";

const SHOWN = 4;

/** What a turn did that no undo takes back, each with the command that does, if there is one. */
export function TurnNotices({ notices = [] }: { notices?: Notice[] }) {
  const { store, t } = useUi();
  const [limit, setLimit] = useState(SHOWN);
  if (notices.length === 0) return null;
  return (
    <div className="callout notices">
      <TriangleAlert aria-hidden />
      <ul>
        <li>
          <strong>{t.beyondUndo}</strong>
        </li>
        {notices.slice(0, limit).map(({ command, ...notice }) => (
          <li key={`${notice.kind} ${notice.subject} ${command}`}>
            {turnNoticeText(notice, t)}
            {command && (
              <span className="command">
                <code>{reveal(command)}</code>
                <IconButton
                  icon={Copy}
                  label={t.copyCommand}
                  onClick={() => copyText(store, command, { kind: "commandCopied" })}
                />
              </span>
            )}
          </li>
        ))}
        {notices.length > limit && (
          <li>
            <button type="button" className="muted" onClick={() => setLimit(limit * 5)}>
              {t.more(notices.length - limit)}
            </button>
          </li>
        )}
      </ul>
    </div>
  );
}
