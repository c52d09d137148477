import { Keyboard, LogOut, SunMoon } from "lucide-react";
import { useState } from "react";
import { NavLink, useNavigate } from "react-router";
import type { Schemas } from "@/api/client";
import { setToken } from "@/api/token";
import { Button } from "@/components/Button";
import { KeyList } from "@/components/shortcuts/KeyList";
import { ShortcutGroup, useShortcut } from "@/components/shortcuts/useShortcut";
import { type Section, sections } from "./sections";
import { toggleTheme } from "./theme";

export function Rail({ me }: { me?: Schemas["Member"] }) {
  const [listingKeys, setListingKeys] = useState(false);
  return (
    <ShortcutGroup value="Everywhere">
      <nav className="rail" aria-label="Sections">
        <img src="/icon.svg" alt="YoursProtoP" width={30} height={30} />
        {sections
          .filter((section) => !section.ownerOnly || me?.role === "owner")
          .map((section) => (
            <SectionLink key={section.to} section={section} />
          ))}
        <span className="spacer" />
        <Button look="icon" icon={Keyboard} keys="?" onClick={() => setListingKeys(true)}>
          Show the keys
        </Button>
        <Button look="icon" icon={SunMoon} keys="Shift+T" onClick={toggleTheme}>
          Switch between light and dark
        </Button>
        <Button look="icon" icon={LogOut} keys="Alt+Shift+KeyL" onClick={() => setToken(null)}>
          {me ? `Log out ${me.name}` : "Log out"}
        </Button>
      </nav>
      {listingKeys && <KeyList onClose={() => setListingKeys(false)} />}
    </ShortcutGroup>
  );
}

function SectionLink({ section }: { section: Section }) {
  const navigate = useNavigate();
  useShortcut(section.keys, section.label, () => navigate(section.to));
  return (
    <NavLink to={section.to} title={`${section.label} (${section.keys})`}>
      <section.icon size={20} aria-hidden />
      {section.label}
    </NavLink>
  );
}
