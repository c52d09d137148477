import { useId, useRef, useState } from "react";
import { Button } from "@/components/Button";
import { conceptColour, ConceptMark } from "@/components/ConceptMark";
import { Dialog } from "@/components/Dialog";
import { useShortcut } from "@/components/shortcuts/useShortcut";
import { Picture } from "../pictures/Picture";
import { usePictures } from "../pictures/usePictures";
import type { StepProps } from "./props";
import { Heading } from "./text";
import { useSorting } from "./useSorting";

const CHOICES = [
  { label: "A", name: "A", keys: "a" },
  { label: "B", name: "B", keys: "b" },
  { label: "other", name: "Something else", keys: "s" },
];

/** Phase II. */
export function Label({ token, step, open, answer }: StepProps<"label"> & { token: string }) {
  const { labels, current, left, select, mark } = useSorting(token, step);
  const { shown, onShown } = usePictures(step.patches.length);
  const [warned, setWarned] = useState(step.obstacle !== null && labels === step.labels);
  const list = useRef<HTMLDivElement>(null);
  const id = useId();
  const disabled = !open || !shown;
  useShortcut("ArrowLeft", "Previous picture", () => select(current - 1));
  useShortcut("ArrowRight", "Next picture", () => select(current + 1));

  return (
    <div className="study-task">
      <Heading hint="Pick the two things that you see most, and call one A and the other B. To change a mark, select its picture.">
        Is the outlined picture A, B or something else?
      </Heading>
      <div
        ref={list}
        className="study-gallery"
        role="listbox"
        tabIndex={0}
        aria-label="Pictures to sort"
        aria-orientation="horizontal"
        aria-activedescendant={id + current}
      >
        {step.patches.map((patch, place) => {
          const choice = CHOICES.find(({ label }) => label === labels[patch.id]);
          return (
            <div
              key={patch.id}
              id={id + place}
              className="study-tile"
              style={choice && conceptColour(choice.label)}
              role="option"
              aria-selected={place === current}
              aria-label={`Picture ${place + 1}: ${choice?.name ?? "not marked"}`}
              onClick={() => select(place)}
            >
              <Picture url={patch.url} alt="" onShown={() => onShown(patch.id)} />
              {choice && <ConceptMark label={choice.label} />}
            </div>
          );
        })}
      </div>
      <div className="study-answers sorting">
        {CHOICES.map(({ label, name, keys }) => (
          <Button
            key={label}
            className="concept"
            style={conceptColour(label)}
            keys={keys}
            disabled={disabled}
            onClick={() => {
              mark(label);
              // Left on this button, Enter would mark again instead of continuing.
              list.current?.focus({ preventScroll: true });
            }}
          >
            {label === "other" ? name : `Mark ${name}`}
          </Button>
        ))}
        <Button
          look="primary"
          keys="Enter"
          disabled={disabled || left > 0}
          onClick={() => answer({ answer: labels, warn: true })}
        >
          {left ? `${left} left to mark` : "Continue"}
        </Button>
      </div>
      {warned && (
        <Dialog title="These marks cannot make two groups" onClose={() => setWarned(false)}>
          <p>{step.obstacle}</p>
          <footer>
            <Button keys="g" disabled={disabled} onClick={() => answer({ answer: labels })}>
              Go on anyway
            </Button>
            <Button look="primary" keys="c" disabled={!open} onClick={() => setWarned(false)}>
              Change my marks
            </Button>
          </footer>
        </Dialog>
      )}
    </div>
  );
}
