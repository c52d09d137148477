import { Boxes, Images, type LucideIcon, Users } from "lucide-react";

export interface Section {
  to: string;
  label: string;
  icon: LucideIcon;
  keys: string;
  ownerOnly?: boolean;
}

/** The shell's rail, from the top. */
export const sections: Section[] = [
  { to: "/v", label: "Workbench", icon: Images, keys: "Shift+W" },
  { to: "/models", label: "Models", icon: Boxes, keys: "Shift+M" },
  { to: "/members", label: "Members", icon: Users, keys: "Shift+P", ownerOnly: true },
];
