import { useCallback, useEffect, useMemo, useState } from "react";
import { createCell, useCell } from "./cell.js";
import type { ReviewStore } from "./store.js";

/** The surfaces of each store, the one last used first. That one shows the store's dialog and notices. */
const surfaces = new WeakMap<ReviewStore, ReturnType<typeof createCell<object[]>>>();

export function useActiveSurface(store: ReviewStore): [isActive: boolean, activate: () => void] {
  const id = useState(() => ({}))[0];
  const order = surfaces.get(store) ?? createCell<object[]>([]);
  surfaces.set(store, order);
  const others = useCallback(() => order.get().filter((other) => other !== id), [order, id]);
  useEffect(() => {
    order.set([...others(), id]);
    return () => order.set(others());
  }, [order, others, id]);
  const first = useMemo(
    () => ({ subscribe: order.subscribe, get: () => order.get()[0] === id }),
    [order, id],
  );
  const isActive = useCell(first);
  return [isActive, () => isActive || order.set([id, ...others()])];
}
