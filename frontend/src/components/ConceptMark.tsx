import type { CSSProperties } from "react";

export const conceptName = (label: string) =>
  label === "other" ? "Something else" : `Concept ${label}`;

/** Sets `--concept` to the label's colour. */
export const conceptColour = (label: string) =>
  ({ "--concept": `var(--concept-${label}, var(--concept-other))` }) as CSSProperties;

/** A concept is never told by its colour alone. */
export function ConceptMark({ label }: { label: string }) {
  return (
    <span className="concept-mark" style={conceptColour(label)} aria-hidden>
      {label === "other" ? "–" : label}
    </span>
  );
}
