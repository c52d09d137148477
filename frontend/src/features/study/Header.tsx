import type { Schemas } from "@/api/client";
import type { Step } from "./api/get-step";

const MARKS = { preview: "Preview: not counted", simulated: "Simulated participant" };

function place({ phase, number, total }: Schemas["StepProgress"]) {
  return {
    introduction: "Before you start",
    labelling: `Part 1 of 2 · Group ${number} of ${total}`,
    comparing: `Part 2 of 2 · Comparison ${number} of ${total}`,
    finished: "The end",
  }[phase];
}

export function Header({ step }: { step: Step }) {
  return (
    <header>
      <div>
        {step.cohort === "people" ? (
          <span className="truncate">{step.title}</span>
        ) : (
          <span className="tag accent">{MARKS[step.cohort]}</span>
        )}
        <span>{place(step.progress)}</span>
      </div>
      <progress value={step.progress.fraction} aria-label="Progress through the study" />
    </header>
  );
}
