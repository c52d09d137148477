import { Button } from "@/components/Button";
import { WorkedExample } from "../example/WorkedExample";
import type { StepProps } from "./props";
import { Heading, Paragraphs } from "./text";

export function Instructions({ step, open, answer }: StepProps<"instructions">) {
  return (
    <div className="study-reading">
      <Heading>What you will do</Heading>
      <Paragraphs>{step.text}</Paragraphs>
      <WorkedExample />
      <div className="study-answers">
        <Button
          look="primary"
          keys="Enter"
          disabled={!open}
          onClick={() => answer({ answer: true })}
        >
          Show me the first group
        </Button>
      </div>
    </div>
  );
}
