/**
 * A focused button often vanishes: Keep once kept, a row scrolled out of a virtual list. Focus would fall to
 * the page, and the keyboard user would lose their place. This hands it to the nearest focusable ancestor.
 */
export function keepFocusWithin(root: ShadowRoot): () => void {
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
