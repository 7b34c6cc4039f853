import { SunMoon, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { useUi } from "../ui/context.js";
import { Button, IconButton } from "../ui/controls.js";
import { useCell } from "../view.js";
import { usePageStrings } from "./strings.js";

/** The bar that all pages share, and the page below it. */
export function Frame({ bar, children }: { bar: ReactNode; children: ReactNode }) {
  const { store } = useUi();
  const p = usePageStrings();
  const { locale, theme } = useCell(store.settings);
  function switchTheme(): void {
    const dark = theme === "auto" ? matchMedia("(prefers-color-scheme: dark)").matches : theme === "dark";
    store.configure({ theme: dark ? "light" : "dark" });
  }
  return (
    <div className="frame">
      <header>
        <h1>
          <Undo2 aria-hidden />
          <span>Turnback</span>
        </h1>
        {bar}
        <span className="preferences">
          <Button look="quiet" onClick={() => store.configure({ locale: locale === "en" ? "zh" : "en" })}>
            {p.otherLanguage}
          </Button>
          <IconButton icon={SunMoon} label={p.theme} onClick={switchTheme} />
        </span>
      </header>
      {children}
    </div>
  );
}
