/** The document around a page's views. */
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
