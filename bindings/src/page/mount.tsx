import type { ReactNode } from "react";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import { Surface } from "../ui/surface.js";
import {
  createReviewStore,
  localeOf,
  type ReviewStore,
  type Settings,
  STRINGS,
  type StoreOptions,
} from "../view.js";
import css from "./page.css" with { type: "text" };

const SETTINGS_KEY = "turnback.settings";

/** Browsers deny storage to some pages, such as sandboxed attachments. Settings then last for the visit. */
function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

/** A store that starts in the browser's language, and remembers the user's choices. */
export function createPageStore(options: StoreOptions): ReviewStore {
  const saved: Partial<Settings> | undefined = withStorage((storage) =>
    JSON.parse(storage.getItem(SETTINGS_KEY) ?? "{}"),
  );
  const store = createReviewStore({ locale: localeOf(navigator.language), ...saved, ...options });
  function apply(): void {
    const { locale, theme } = store.settings.get();
    document.documentElement.lang = STRINGS[locale].tag;
    document.documentElement.style.colorScheme = theme === "auto" ? "light dark" : theme;
  }
  apply();
  store.settings.subscribe(() => {
    apply();
    withStorage((storage) => storage.setItem(SETTINGS_KEY, JSON.stringify(store.settings.get())));
  });
  return store;
}

export function mount(store: ReviewStore, page: ReactNode): void {
  const container = document.body.appendChild(document.createElement("div"));
  container.style.height = "100dvh";
  document.body.style.margin = "0";
  flushSync(() =>
    createRoot(container).render(
      <Surface store={store} fill css={css}>
        {page}
      </Surface>,
    ),
  );
}

/** What the page's author put in its data block. */
export function pageData<T>(): T {
  return JSON.parse(document.getElementById("data")?.textContent ?? "null");
}
