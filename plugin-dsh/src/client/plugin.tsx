import type { ComponentType } from "react";
import { type Cell, useCell } from "turnback/view";
import type { Appearance } from "./appearance.js";
import type { Review, Reviews } from "./reviews.js";
import type { ClientScope, SessionProps } from "./services.js";
import type { Ask } from "./transport.js";

/** What every part of the page half is given. */
export interface Plugin {
  ctx: ClientScope;
  ask: Ask;
  appearance: Cell<Appearance>;
  reviews: Reviews;
}

/** A slot's component that shows nothing until its session is known to be recorded. */
export function withReview<Props>({ reviews }: Plugin, View: ComponentType<Props & Review>) {
  return function Reviewed(props: Props & SessionProps) {
    const { review } = useCell(reviews(props.sessionId));
    return review ? <View {...props} {...review} /> : null;
  };
}
