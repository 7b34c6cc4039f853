import { type Cell, createCell, localeOf, type Settings } from "turnback/view";
import type { ClientContext } from "./services.js";
import css from "./styles.css" with { type: "text" };

export type Appearance = Pick<Settings, "locale" | "theme">;

const DARK = "data-ds-dark-theme";

/** Adds the plugin's styles to the page, and follows DSH's theme and language. */
export function followAppearance(ctx: ClientContext): Cell<Appearance> {
  const read = (): Appearance => ({
    locale: localeOf(ctx.get("locale")?.getSnapshot().active),
    theme: document.body.hasAttribute(DARK) ? "dark" : "light",
  });
  const appearance = createCell(read());
  const update = () => appearance.set(read());

  ctx.inject(["locale"], (scope) => {
    update();
    scope.effect(() => scope.locale.subscribe(update));
  });
  ctx.effect(() => {
    const style = document.head.appendChild(
      Object.assign(document.createElement("style"), { textContent: css }),
    );
    const observer = new MutationObserver(update);
    observer.observe(document.body, { attributeFilter: [DARK] });
    return () => {
      observer.disconnect();
      style.remove();
    };
  });
  return appearance;
}
