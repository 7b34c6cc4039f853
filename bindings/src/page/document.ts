/** The document around a page's views. This needs no React, so the live page has it ready before that loads. */
import { styledShadowOf } from "../ui/styles.js";
import css from "./page.css" with { type: "text" };

/** Adds an element that fills the window, in a styled shadow root. */
export function addContainer(): HTMLElement {
  const host = document.body.appendChild(document.createElement("turnback-view"));
  host.dataset.fill = "";
  Object.assign(document.body.style, { margin: "0", height: "100dvh" });
  const container = styledShadowOf(host, css).appendChild(document.createElement("div"));
  container.style.height = "100%";
  return container;
}

/** The text of one of the blocks that `htmlPage` wrote. */
export const blockOf = (id: "data" | "later"): string => document.getElementById(id)?.textContent ?? "";
