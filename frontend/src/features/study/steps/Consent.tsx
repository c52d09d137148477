import { useState } from "react";
import { Button } from "@/components/Button";
import type { StepProps } from "./props";
import { Heading, Paragraphs } from "./text";

export function Consent({ step, open, answer }: StepProps<"consent">) {
  const [ofAge, setOfAge] = useState(false);
  return (
    <div className="study-reading">
      <Heading>Would you like to take part?</Heading>
      <Paragraphs>{step.text}</Paragraphs>
      <label className="study-confirm">
        <input type="checkbox" checked={ofAge} onChange={() => setOfAge(!ofAge)} />I am at least{" "}
        {step.least_age} years old, and I have read the text above.
      </label>
      <div className="study-answers">
        <Button look="primary" disabled={!open || !ofAge} onClick={() => answer({ answer: true })}>
          I agree to take part
        </Button>
        <Button disabled={!open} onClick={() => answer({ answer: false })}>
          I do not agree
        </Button>
      </div>
    </div>
  );
}
