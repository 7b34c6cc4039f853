import type { MouseEvent } from "react";

/**
 * A click often changes what lies under the pointer: the next file slides up, or a dialog opens. So the second
 * click of a double click presses nothing, except the controls marked `data-repeats`, which only move the view.
 */
export function ignoreRepeatedClick(event: MouseEvent): void {
  const control = (event.target as Element).closest("button, label, input[type=checkbox]");
  if (event.detail < 2 || !control || control.closest("[data-repeats]")) return;
  event.preventDefault();
  event.stopPropagation();
}
