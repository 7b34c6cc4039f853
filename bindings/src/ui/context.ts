import { createContext, useContext } from "react";
import type { ReviewStore, Strings } from "../view.js";

export interface Ui {
  store: ReviewStore;
  t: Strings;
}

export const UiContext = createContext<Ui | undefined>(undefined);

export interface Room {
  /** The tree fits beside the diffs. */
  wide: boolean;
  /** Of the tree and the diffs. */
  height: number;
}

/** What a panel draws for until it has measured itself, which on a server it never does. */
export const ExpectedRoom = createContext<Room>({ wide: false, height: 0 });

export function useUi(): Ui {
  const ui = useContext(UiContext);
  if (!ui) throw new Error("This component belongs inside a Turnback <Root>.");
  return ui;
}
