import { Button } from "@/components/Button";
import { Gallery } from "../pictures/Gallery";
import { usePictures } from "../pictures/usePictures";
import type { StepProps } from "./props";
import { Heading } from "./text";

/** Phase III, for one new prototype. */
export function Compare({ step, open, answer }: StepProps<"compare">) {
  const { shown, onShown } = usePictures(step.before.length + step.patches.length);
  const disabled = !open || !shown;
  return (
    <div className="study-task comparing">
      <Heading hint="More consistent means closer to showing just one kind of thing. If they are about the same, answer No.">
        Is the new group more consistent than the original?
      </Heading>
      <div className="study-pair">
        <section>
          <h2>Original group</h2>
          <Gallery name="Original group" patches={step.before} onShown={onShown} />
        </section>
        <section>
          <h2>New group</h2>
          <Gallery name="New group" patches={step.patches} onShown={onShown} />
        </section>
      </div>
      <div className="study-answers">
        <Button keys="y" disabled={disabled} onClick={() => answer({ answer: true })}>
          Yes, more consistent
        </Button>
        <Button keys="n" disabled={disabled} onClick={() => answer({ answer: false })}>
          No, it is not
        </Button>
      </div>
    </div>
  );
}
