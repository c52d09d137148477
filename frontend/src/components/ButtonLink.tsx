import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import { Link, useNavigate } from "react-router";
import { Key } from "./shortcuts/Key";
import { useShortcut } from "./shortcuts/useShortcut";

interface Props {
  to: string;
  keys?: string;
  icon?: LucideIcon;
  look?: "primary" | "quiet";
  children: string;
}

export function ButtonLink({ to, keys, icon: Icon, look, children }: Props) {
  const navigate = useNavigate();
  useShortcut(keys, children, () => navigate(to));
  return (
    <Link to={to} className={clsx("button", look)}>
      {Icon && <Icon size={16} aria-hidden />}
      {children}
      {keys && <Key keys={keys} />}
    </Link>
  );
}
