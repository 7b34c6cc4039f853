import type { Cell } from "../view/cell.js";
import type { Settings } from "../view/store.js";
import { localeOf, STRINGS } from "../view/strings/index.js";

const KEY = "turnback.settings";

/** Browsers deny storage to some pages, such as sandboxed attachments. Settings then last for the visit. */
function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

/** The user's last choices, or else the browser's language. */
export function savedSettings(): Partial<Settings> {
  const saved = withStorage((storage) => JSON.parse(storage.getItem(KEY) ?? "{}"));
  return { locale: localeOf(navigator.language), ...saved };
}

/** Saves each choice, and keeps the document's language and colour scheme in step. */
export function followSettings(settings: Cell<Settings>): void {
  function apply(): void {
    const { locale, theme } = settings.get();
    document.documentElement.lang = STRINGS[locale].tag;
    document.documentElement.style.colorScheme = theme === "auto" ? "light dark" : theme;
  }
  apply();
  settings.subscribe(() => {
    apply();
    withStorage((storage) => storage.setItem(KEY, JSON.stringify(settings.get())));
  });
}
