import clsx from "clsx";
import { LoaderCircle, type LucideIcon } from "lucide-react";
import { type ComponentProps, useRef } from "react";
import { Key, keyName } from "./shortcuts/Key";
import { useShortcut } from "./shortcuts/useShortcut";

interface Props extends Omit<ComponentProps<"button">, "children" | "ref"> {
  children: string;
  /** With "icon", the words go into the tooltip. */
  look?: "primary" | "danger" | "quiet" | "icon";
  icon?: LucideIcon;
  /** The key that presses it. */
  keys?: string;
  busy?: boolean;
}

export function Button({ children, look, icon, keys, busy, className, ...rest }: Props) {
  const button = useRef<HTMLButtonElement>(null);
  useShortcut(keys, children, () => button.current?.click());
  const Icon = busy ? LoaderCircle : icon;
  const bare = look === "icon";
  return (
    <button
      ref={button}
      type="button"
      className={clsx("button", look, className)}
      aria-label={bare ? children : undefined}
      title={bare ? children + (keys ? ` (${keyName(keys)})` : "") : undefined}
      {...rest}
      disabled={rest.disabled || busy}
    >
      {Icon && <Icon size={bare ? 18 : 16} className={clsx(busy && "spin")} aria-hidden />}
      {!bare && children}
      {!bare && keys && <Key keys={keys} />}
    </button>
  );
}
