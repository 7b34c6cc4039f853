import { X } from "lucide-react";
import { useEffect, useRef } from "react";
import { noticeText, useCell } from "../view.js";
import { useUi } from "./context.js";
import { Button, IconButton } from "./controls.js";

const SHOWN_MS = 6000;

export function Toast() {
  const { store, t } = useUi();
  const notice = useCell(store.notice);
  const ref = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!notice || !ref.current) return;
    // The top layer escapes whatever clips or transforms the host's slot.
    ref.current.popover = "manual";
    ref.current.togglePopover(true);
    if (notice.kind === "error") return;
    const timer = setTimeout(store.notify, SHOWN_MS, undefined);
    return () => clearTimeout(timer);
  }, [notice, store]);
  return (
    <div role="status">
      {notice && (
        <div ref={ref} className="toast">
          <span>{noticeText(notice, t)}</span>
          {notice.kind === "done" && notice.action !== "redo" && (
            <Button onClick={() => store.redo()}>{t.redo}</Button>
          )}
          <IconButton icon={X} label={t.close} onClick={() => store.notify(undefined)} />
        </div>
      )}
    </div>
  );
}
