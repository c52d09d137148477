import { Key } from "@/components/shortcuts/Key";
import { useShortcut } from "@/components/shortcuts/useShortcut";

interface Props<T> {
  label: string;
  /** The key that takes the next option. */
  keys: string;
  options: readonly T[];
  value: T;
  onChange: (value: T) => void;
}

/** One of a few options, all in sight. */
export function Choice<T extends string>({ label, keys, options, value, onChange }: Props<T>) {
  const next = options[(options.indexOf(value) + 1) % options.length]!;
  useShortcut(keys, `Change the ${label.toLowerCase()}`, () => onChange(next));
  return (
    <div className="choice" role="group" aria-label={label}>
      {options.map((option) => (
        <button
          key={option}
          type="button"
          aria-pressed={option === value}
          onClick={() => onChange(option)}
        >
          {option}
        </button>
      ))}
      <Key keys={keys} />
    </div>
  );
}
