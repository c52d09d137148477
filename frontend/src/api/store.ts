import { useSyncExternalStore } from "react";

/** A value that lives outside React, and that components can follow. */
export function createStore<T>(value: T) {
  const listeners = new Set<() => void>();
  const get = () => value;
  const set = (next: T) => {
    value = next;
    listeners.forEach((listener) => listener());
  };
  const subscribe = (listener: () => void) => {
    listeners.add(listener);
    return () => void listeners.delete(listener);
  };
  return { get, set, subscribe };
}

export type Store<T> = ReturnType<typeof createStore<T>>;

export const useStore = <T>(store: Store<T>) => useSyncExternalStore(store.subscribe, store.get);
