import { Search } from "lucide-react";
import { useRef, useState } from "react";
import { Key } from "@/components/shortcuts/Key";
import { useShortcut } from "@/components/shortcuts/useShortcut";

interface Props {
  label: string;
  value: string;
  onChange: (text: string) => void;
}

export function SearchBox({ label, value, onChange }: Props) {
  const input = useRef<HTMLInputElement>(null);
  // The address follows a moment behind the typing, so while the box has the focus it leads.
  const [typed, setTyped] = useState<string | null>(null);
  useShortcut("/", "Search", () => input.current?.select());
  return (
    <div className="search-box">
      <Search size={15} aria-hidden />
      <input
        ref={input}
        type="search"
        aria-label={`Search by ${label.toLowerCase()}`}
        placeholder={label}
        maxLength={200}
        value={typed ?? value}
        onChange={(event) => {
          setTyped(event.target.value);
          onChange(event.target.value);
        }}
        onBlur={() => setTyped(null)}
        onKeyDown={({ key }) =>
          ["Enter", "Escape", "ArrowDown"].includes(key) && input.current?.blur()
        }
      />
      <Key keys="/" />
    </div>
  );
}
