import { createElement, type ReactNode, useCallback, useEffect, useMemo, useState } from "react";
import { createPortal } from "react-dom";
import { createCell, type ReviewStore, useCell, useStrings } from "../view.js";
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

/** The surfaces of each store, the one last used first. That one shows the store's dialog and notices. */
const surfaces = new WeakMap<ReviewStore, ReturnType<typeof createCell<object[]>>>();

function useLead(store: ReviewStore): [leads: boolean, takeLead: () => void] {
  const id = useState(() => ({}))[0];
  const order = surfaces.get(store) ?? createCell<object[]>([]);
  surfaces.set(store, order);
  const others = useCallback(() => order.get().filter((other) => other !== id), [order, id]);
  useEffect(() => {
    order.set([...others(), id]);
    return () => order.set(others());
  }, [order, others, id]);
  const first = useMemo(
    () => ({ subscribe: order.subscribe, get: () => order.get()[0] === id }),
    [order, id],
  );
  const leads = useCell(first);
  return [leads, () => leads || order.set([id, ...others()])];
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
