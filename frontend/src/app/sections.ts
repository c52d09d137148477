import { Boxes, FlaskConical, Images, type LucideIcon, Server, Users } from "lucide-react";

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
  { to: "/studies", label: "Studies", icon: FlaskConical, keys: "Shift+S", ownerOnly: true },
  { to: "/members", label: "Members", icon: Users, keys: "Shift+P", ownerOnly: true },
  { to: "/cluster", label: "Cluster", icon: Server, keys: "Shift+K", ownerOnly: true },
];
