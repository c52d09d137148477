import { useLayoutEffect, useRef } from "react";
import type { Schemas } from "@/api/client";
import { conceptColour, ConceptMark, conceptName } from "@/components/ConceptMark";
import { Crop } from "../pictures/Crop";
import { useArrowKeys } from "../shared/useArrowKeys";
import type { Labels } from "./draft";

interface Props {
  patches: Schemas["Patch"][];
  labels: Labels;
  offered: string[];
  selected: string;
  /** Show each patch with what lies around it. */
  widened: boolean;
  onSelect: (patch: Schemas["Patch"]) => void;
  onLabel: (patch: string, label: string | null) => void;
}

export function PatchGrid({
  patches,
  labels,
  offered,
  selected,
  widened,
  onSelect,
  onLabel,
}: Props) {
  const grid = useRef<HTMLUListElement>(null);
  useArrowKeys();
  useLayoutEffect(() => {
    const cell = grid.current?.querySelector<HTMLElement>("[data-cell=current]");
    cell?.focus({ preventScroll: true });
    cell?.scrollIntoView({ block: "nearest" });
  }, [selected]);

  return (
    <ul ref={grid} className="patch-grid plain-list">
      {patches.map((patch, place) => {
        const label = labels[patch.id];
        const current = patch.id === selected;
        return (
          <li key={patch.id} data-label={label} style={label ? conceptColour(label) : undefined}>
            <button
              type="button"
              className="patch"
              data-cell={current ? "current" : ""}
              tabIndex={current ? 0 : -1}
              aria-label={`Patch ${place + 1}: ${label ? conceptName(label) : "no label"}`}
              onFocus={() => current || onSelect(patch)}
              onClick={() => onSelect(patch)}
            >
              {widened ? (
                <Crop url={patch.photo_url} box={patch.box} times={3} />
              ) : (
                <img src={patch.url} alt="" />
              )}
            </button>
            {label && <ConceptMark label={label} />}
            <div className="quick-labels">
              {offered.map((one) => (
                <button
                  key={one}
                  type="button"
                  tabIndex={-1}
                  title={conceptName(one)}
                  aria-label={`Label patch ${place + 1} as ${conceptName(one)}`}
                  onClick={() => onLabel(patch.id, one === label ? null : one)}
                >
                  <ConceptMark label={one} />
                </button>
              ))}
            </div>
          </li>
        );
      })}
    </ul>
  );
}
