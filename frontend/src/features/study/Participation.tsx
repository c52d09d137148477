import { useEffect, useState } from "react";
import { Button } from "@/components/Button";
import { Notice } from "@/components/states";
import { Header } from "./Header";
import { Connecting, Refused } from "./messages";
import { StepScreen } from "./steps/StepScreen";
import { useSteps } from "./useSteps";
import { WithdrawDialog } from "./WithdrawDialog";

interface Props {
  token: string;
  /** On a shared computer, frees the browser for the next person. */
  onHandOver?: (() => void) | null;
}

export function Participation({ token, onHandOver }: Props) {
  const { step, refusal, trouble, saving, answer, show } = useSteps(token);
  const [withdrawing, setWithdrawing] = useState(false);
  useEffect(ignoreHeldKeys, []);

  if (refusal) {
    return (
      <Refused title="This link no longer works" retry={onHandOver ?? undefined}>
        {refusal.message}
      </Refused>
    );
  }
  if (!step) return <Connecting failing={trouble !== null} />;
  const ended = step.kind === "done";
  const erased = ended && (step.outcome === "declined" || step.outcome === "withdrawn");
  return (
    <div className="study">
      <title>{step.title}</title>
      <Header step={step} />
      <main data-step={step.kind}>
        <StepScreen key={step.id + step.kind} {...{ token, step, saving, answer }} />
      </main>
      <footer>
        {step.kind !== "consent" && !erased && (
          <Button look="quiet" onClick={() => setWithdrawing(true)}>
            Withdraw from the study
          </Button>
        )}
        {ended && onHandOver && (
          <Button look="quiet" onClick={onHandOver}>
            Hand over to the next person
          </Button>
        )}
      </footer>
      {trouble && (
        <div className="study-trouble">
          <Notice>{trouble}</Notice>
        </div>
      )}
      {withdrawing && (
        <WithdrawDialog
          token={token}
          hasCode={ended && step.completion_code !== null}
          onWithdrawn={show}
          onClose={() => setWithdrawing(false)}
        />
      )}
    </div>
  );
}

/** A key that is held down must not answer one screen after another. */
function ignoreHeldKeys() {
  const ignore = (event: KeyboardEvent) => {
    if (event.repeat && /^(\w|Enter)$/.test(event.key)) event.preventDefault();
  };
  addEventListener("keydown", ignore, true);
  return () => removeEventListener("keydown", ignore, true);
}
