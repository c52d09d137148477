import { Button } from "@/components/Button";
import { Gallery } from "../pictures/Gallery";
import { usePictures } from "../pictures/usePictures";
import type { StepProps } from "./props";
import { Heading } from "./text";

/** Phase I. The two answers look alike, so that neither is suggested. */
export function Judge({ step, open, answer }: StepProps<"judge">) {
  const { shown, onShown } = usePictures(step.patches.length);
  const disabled = !open || !shown;
  return (
    <div className="study-task">
      <Heading hint="A consistent group shows one kind of thing. An inconsistent one mixes two or more.">
        Do these pictures show the same kind of thing?
      </Heading>
      <Gallery name="The group" patches={step.patches} onShown={onShown} />
      <div className="study-answers">
        <Button keys="y" disabled={disabled} onClick={() => answer({ answer: "consistent" })}>
          Yes, consistent
        </Button>
        <Button keys="n" disabled={disabled} onClick={() => answer({ answer: "inconsistent" })}>
          No, inconsistent
        </Button>
      </div>
    </div>
  );
}
