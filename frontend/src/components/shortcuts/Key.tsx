const ON_APPLE = /Mac|iPhone|iPad/.test(navigator.userAgent);
const NAMES: Record<string, string> = {
  $mod: ON_APPLE ? "⌘" : "Ctrl",
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
  Escape: "Esc",
};

export const keyName = (keys: string) =>
  keys
    .split("+")
    .map((key) => NAMES[key] ?? key.replace(/^Key/, "").replace(/^.$/, (one) => one.toUpperCase()))
    .join("+");

/** A hint for the eye. Screen readers get the keys from the list of them. */
export const Key = ({ keys }: { keys: string }) => <kbd aria-hidden>{keyName(keys)}</kbd>;
