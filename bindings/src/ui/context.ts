import { createContext, useContext } from "react";
import type { ReviewStore, Strings } from "../view.js";

export interface Ui {
  store: ReviewStore;
  t: Strings;
}

export const UiContext = createContext<Ui | undefined>(undefined);

export function useUi(): Ui {
  const ui = useContext(UiContext);
  if (!ui) throw new Error("This component belongs inside a Turnback <Root>.");
  return ui;
}
