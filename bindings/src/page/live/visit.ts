/** What the parts of the live page hand each other: boot.ts, first-screen.tsx on the server, and app.tsx. */
import type { Room } from "../../ui/context.js";
import type { Answers } from "../../view/queries.js";
import type { Settings } from "../../view/store.js";

/** All that the first screen depends on, besides the history. */
export interface Visit {
  /** The turn to open on, in place of all that is pending. */
  turn?: number;
  settings: Partial<Settings>;
  room: Room;
}

/** Only roughly, so that most windows get the same first screen. The figures follow page.css. */
export function roomIn(width: number, height: number): Room {
  return { wide: width >= 990, height: Math.ceil(height / 1000) * 1000 - 135 };
}

export interface FirstScreen {
  /** Each `style` is spelled `data-style`: the page's policy takes styles from its script alone. */
  html: string;
  /** What it was drawn from. */
  answers: Answers;
}

export interface Handover {
  visit: Visit;
  container: HTMLElement;
  /** Missing if no first screen could be had. */
  answers?: Answers;
  post(path: string, request: unknown): Promise<unknown>;
}

declare global {
  var handover: Handover;
}
