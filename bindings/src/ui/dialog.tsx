import { X } from "lucide-react";
import { type ReactNode, useId, useLayoutEffect, useRef } from "react";
import { useUi } from "./context.js";
import { IconButton } from "./controls.js";

interface DialogProps {
  title: string;
  onClose(): void;
  footer?: ReactNode;
  children: ReactNode;
}

/** Focus starts on the element marked `data-initial`, if there is one. */
export function Dialog({ title, onClose, footer, children }: DialogProps) {
  const { t } = useUi();
  const ref = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>("[data-initial]")?.focus();
    // Closing it before it is removed gives focus back to where it was.
    return () => dialog?.close();
  }, []);
  return (
    <dialog
      ref={ref}
      aria-labelledby={id}
      tabIndex={-1}
      onCancel={onClose}
      onKeyDown={(event) => event.stopPropagation()}
    >
      <div className="dialog-head">
        <h2 id={id}>{title}</h2>
        <IconButton icon={X} label={t.close} onClick={onClose} />
      </div>
      <div className="dialog-body">{children}</div>
      {footer && <div className="dialog-foot">{footer}</div>}
    </dialog>
  );
}
