import { Button } from "@/components/Button";
import type { StepProps } from "./props";
import { Heading } from "./text";

export function Check({ step, open, answer }: StepProps<"check">) {
  return (
    <div className="study-message">
      <Heading>{step.text}</Heading>
      <div className="study-answers">
        {step.options.map((option, place) => (
          <Button
            key={option}
            keys={String(place + 1)}
            disabled={!open}
            onClick={() => answer({ answer: option })}
          >
            {option}
          </Button>
        ))}
      </div>
    </div>
  );
}
