import { type ReactNode, useEffect, useMemo, useRef } from "react";
import { type ReviewStore, useActiveSurface, useCell, useStrings } from "../view.js";
import { ConfirmDialog } from "./confirm-dialog.js";
import { UiContext } from "./context.js";
import { ignoreRepeatedClick } from "./double-click.js";
import { keepFocusWithin } from "./focus.js";
import { Toast } from "./toast.js";

export interface RootProps {
  store: ReviewStore;
  children: ReactNode;
}

/** The top of a shadow root. It gives its views the store and the theme, and shows their dialogs. */
export function Root({ store, children }: RootProps) {
  const { theme } = useCell(store.settings);
  const t = useStrings(store);
  const ui = useMemo(() => ({ store, t }), [store, t]);
  const [isActive, activate] = useActiveSurface(store);
  const ref = useRef<HTMLDivElement>(null);
  useEffect(() => (ref.current ? keepFocusWithin(ref.current) : undefined), []);
  return (
    <UiContext.Provider value={ui}>
      <div
        ref={ref}
        className="root"
        lang={t.tag}
        data-theme={theme}
        onPointerDownCapture={activate}
        onFocusCapture={activate}
        onClickCapture={ignoreRepeatedClick}
      >
        {children}
        {isActive && <ConfirmDialog />}
        {isActive && <Toast />}
      </div>
    </UiContext.Provider>
  );
}
