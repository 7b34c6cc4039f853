import type { ReactNode } from "react";
import { createRoot } from "react-dom/client";
import type { Scope } from "../protocol.js";
import { Root } from "../ui/root.js";
import { createReviewStore, type ReviewStore, type StoreOptions } from "../view.js";
import { addContainer } from "./document.js";
import { followSettings, savedSettings } from "./settings.js";

/** Draws a page, open on `scope`. */
export function mount(options: StoreOptions, scope: Scope | undefined, page: ReactNode): ReviewStore {
  const store = createReviewStore({ ...savedSettings(), ...options });
  followSettings(store.settings);
  if (scope) store.open({ scope });
  createRoot(addContainer()).render(<Root store={store}>{page}</Root>);
  return store;
}
