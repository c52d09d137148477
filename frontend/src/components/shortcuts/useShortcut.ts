import { createContext, use, useEffectEvent, useLayoutEffect } from "react";
import { register, type Shortcut } from "./registry";

/** The heading that shortcuts inside are listed under. */
export const ShortcutGroup = createContext("On this page");
export const ShortcutLayer = createContext<Shortcut["layer"]>(null);

/** Bind a key while the component is on screen, and list it under "?". No keys, no binding. */
export function useShortcut(
  keys: string | false | undefined,
  label: string,
  action: () => unknown,
) {
  const group = use(ShortcutGroup);
  const layer = use(ShortcutLayer);
  const run = useEffectEvent(action);
  // A layout effect, so that the key works as soon as its control can be seen.
  useLayoutEffect(() => {
    if (keys) return register({ keys, label, group, layer, run: () => void run() });
  }, [keys, label, group, layer]);
}
