import base from "./styles/base.css" with { type: "text" };
import card from "./styles/card.css" with { type: "text" };
import comments from "./styles/comments.css" with { type: "text" };
import dialog from "./styles/dialog.css" with { type: "text" };
import diff from "./styles/diff.css" with { type: "text" };
import panel from "./styles/panel.css" with { type: "text" };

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

/** The element's shadow root, with Turnback's styles: only `--tb-*` variables get in, and nothing gets out. */
export function styledShadowOf(element: HTMLElement, ...more: string[]): ShadowRoot {
  const shadow = element.shadowRoot ?? element.attachShadow({ mode: "open" });
  shadow.adoptedStyleSheets = [base, card, diff, panel, dialog, comments, ...more].map(sheetOf);
  return shadow;
}
