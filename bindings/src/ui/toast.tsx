import { X } from "lucide-react";
import { useEffect, useRef } from "react";
import { noticeAction, noticeText, useCell } from "../view.js";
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
    // It stays for someone who is about to press its button.
    const timer = setInterval(
      () => ref.current?.matches(":hover, :focus-within") || store.notify(undefined),
      SHOWN_MS,
    );
    return () => clearInterval(timer);
  }, [notice, store]);
  const action = noticeAction(store, notice, t);
  return (
    <div role="status">
      {notice && (
        <div ref={ref} className="toast">
          <span title={notice.kind === "error" ? notice.message : undefined}>{noticeText(notice, t)}</span>
          {action && <Button onClick={action.run}>{action.label}</Button>}
          <IconButton icon={X} label={t.close} onClick={() => store.notify(undefined)} />
        </div>
      )}
    </div>
  );
}
