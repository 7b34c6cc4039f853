import { useEffect, useRef } from "react";

/**
 * A focused button often vanishes: Keep once kept, a row scrolled out of a virtual list. Focus would fall to
 * the page, and the keyboard user would lose their place. This hands it to the nearest focusable ancestor.
 */
export function keepFocusWithin(root: HTMLElement): () => void {
  let trail: HTMLElement[] = [];
  const remember = (event: Event) => {
    trail = event.composedPath().filter((node): node is HTMLElement => node instanceof HTMLElement);
  };
  const observer = new MutationObserver(() => {
    if (!trail[0] || trail[0].isConnected) return;
    const heir = trail.find((element) => root.contains(element) && element.hasAttribute("tabindex"));
    trail = [];
    if (document.activeElement === document.body) heir?.focus({ preventScroll: true });
  });
  root.addEventListener("focusin", remember);
  observer.observe(root, { childList: true, subtree: true });
  return () => {
    root.removeEventListener("focusin", remember);
    observer.disconnect();
  };
}

const focusedBeside = (element: Element) => (element.getRootNode() as ShadowRoot).activeElement;

/** Moves focus into a panel at each new request, and on to its diffs, so that the keys work without a click. */
export function useFocusOnOpen(request: unknown) {
  const ref = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const panel = ref.current;
    if (request && panel && !panel.contains(focusedBeside(panel))) panel.focus({ preventScroll: true });
  }, [request]);
  useEffect(() => {
    const panel = ref.current;
    const quietly = { preventScroll: true, focusVisible: false };
    if (panel && focusedBeside(panel) === panel)
      panel.querySelector<HTMLElement>(".scroller")?.focus(quietly);
  });
  return ref;
}
