import type { RefObject } from "react";
import { matchKeyBindingPress, parseKeybinding } from "tinykeys";
import { createStore } from "@/api/store";

export interface Shortcut {
  /** One press in tinykeys' notation: "s", "Shift+M", "$mod+z". */
  keys: string;
  label: string;
  group: string;
  /** The dialog that it belongs to, if any. */
  layer: RefObject<HTMLDialogElement | null> | null;
  run: () => void;
}

export const shortcuts = createStore<Shortcut[]>([]);

export function register(shortcut: Shortcut) {
  // Adding the same listener again does nothing.
  addEventListener("keydown", dispatch);
  shortcuts.set([...shortcuts.get(), shortcut]);
  return () => shortcuts.set(shortcuts.get().filter((other) => other !== shortcut));
}

function dispatch(event: KeyboardEvent) {
  if (event.defaultPrevented || belongsToTarget(event)) return;
  const modal = [...document.querySelectorAll("dialog[open]")].at(-1) ?? null;
  const found = shortcuts
    .get()
    .findLast(({ keys, layer }) => (layer?.current ?? null) === modal && matches(event, keys));
  if (!found) return;
  event.preventDefault();
  found.run();
}

function belongsToTarget({ target, key, ctrlKey, metaKey }: KeyboardEvent) {
  if (!(target instanceof Element)) return false;
  if (target.matches("input[type=checkbox], input[type=radio], input[type=file]")) {
    return key === " " || key === "Enter" || key.startsWith("Arrow");
  }
  if (target.matches("input, textarea, select")) return true;
  const presses = key === " " || (key === "Enter" && !ctrlKey && !metaKey);
  return presses && target.matches("a, button, summary");
}

function matches(event: KeyboardEvent, keys: string) {
  // Whether a digit or a sign needs Shift or AltGr depends on the keyboard's layout.
  if (/^[^a-z]$/i.test(keys)) {
    const modified = event.metaKey || event.ctrlKey || event.altKey;
    return event.key === keys && (!modified || event.getModifierState("AltGraph"));
  }
  return parseKeybinding(keys).every((press) => matchKeyBindingPress(event, press));
}
