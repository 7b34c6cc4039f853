import { useSyncExternalStore } from "react";

/** A value that views can watch, from any number of React roots. */
export interface Cell<T> {
  get(): T;
  subscribe(listener: () => void): () => void;
}

export interface WritableCell<T> extends Cell<T> {
  set(value: T): void;
  watched(): boolean;
}

/** `onWatch` runs when the first listener arrives; what it returns runs when the last one leaves. */
export function createCell<T>(initial: T, onWatch?: () => () => void): WritableCell<T> {
  let value = initial;
  let stop: (() => void) | undefined;
  const listeners = new Set<() => void>();
  return {
    get: () => value,
    watched: () => listeners.size > 0,
    set(next) {
      if (next === value) return;
      value = next;
      for (const listener of [...listeners]) listener();
    },
    subscribe(listener) {
      listeners.add(listener);
      if (listeners.size === 1) stop = onWatch?.();
      return () => {
        if (listeners.delete(listener) && listeners.size === 0) stop?.();
      };
    },
  };
}

export function useCell<T>(cell: Cell<T>): T {
  return useSyncExternalStore(cell.subscribe, cell.get, cell.get);
}
