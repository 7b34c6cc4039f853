import { createElement, type ReactNode, useCallback, useEffect, useMemo, useState } from "react";
import { createPortal } from "react-dom";
import { type ReviewStore, useCell, useLead, useStrings } from "../view.js";
import { ConfirmDialog } from "./confirm-dialog.js";
import { UiContext } from "./context.js";
import { keepFocusWithin } from "./focus.js";
import base from "./styles/base.css" with { type: "text" };
import card from "./styles/card.css" with { type: "text" };
import dialog from "./styles/dialog.css" with { type: "text" };
import diff from "./styles/diff.css" with { type: "text" };
import panel from "./styles/panel.css" with { type: "text" };
import { Toast } from "./toast.js";

const sheets = new Map<string, CSSStyleSheet>();

function sheetOf(css: string): CSSStyleSheet {
  let sheet = sheets.get(css);
  if (!sheet) {
    sheet = new CSSStyleSheet();
    sheet.replaceSync(css);
    sheets.set(css, sheet);
  }
  return sheet;
}

export interface SurfaceProps {
  store: ReviewStore;
  /** Take the parent's whole height. */
  fill?: boolean;
  /** More rules, for views of your own. */
  css?: string;
  children: ReactNode;
}

/** A shadow root with Turnback's styles: only `--tb-*` variables get in, and nothing gets out. */
export function Surface({ store, fill, css = "", children }: SurfaceProps) {
  const [root, setRoot] = useState<ShadowRoot>();
  const { theme } = useCell(store.settings);
  const t = useStrings(store);
  const ui = useMemo(() => ({ store, t }), [store, t]);
  const [leads, takeLead] = useLead(store);

  const attach = useCallback(
    (element: HTMLElement | null) => {
      if (!element) return;
      const shadow = element.shadowRoot ?? element.attachShadow({ mode: "open" });
      shadow.adoptedStyleSheets = [base, card, diff, panel, dialog, css].map(sheetOf);
      setRoot(shadow);
    },
    [css],
  );
  useEffect(() => root && keepFocusWithin(root), [root]);

  const content = (
    <UiContext.Provider value={ui}>
      <div
        className="root"
        lang={t.tag}
        data-theme={theme}
        onPointerDownCapture={takeLead}
        onFocusCapture={takeLead}
      >
        {children}
        {leads && <ConfirmDialog />}
        {leads && <Toast />}
      </div>
    </UiContext.Provider>
  );
  const props = { ref: attach, "data-fill": fill ? "" : undefined };
  return createElement("turnback-view", props, root && createPortal(content, root));
}
