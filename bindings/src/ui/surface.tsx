import { createElement, useCallback, useState } from "react";
import { createPortal } from "react-dom";
import { Root, type RootProps } from "./root.js";
import { styledShadowOf } from "./styles.js";

/** Draws views in a shadow root, within a host's own tree. With `fill` it takes its parent's whole height. */
export function Surface({ fill, ...root }: RootProps & { fill?: boolean }) {
  const [shadow, setShadow] = useState<ShadowRoot>();
  const attach = useCallback((element: HTMLElement | null) => {
    if (element) setShadow(styledShadowOf(element));
  }, []);
  const props = { ref: attach, "data-fill": fill ? "" : undefined };
  return createElement("turnback-view", props, shadow && createPortal(<Root {...root} />, shadow));
}
