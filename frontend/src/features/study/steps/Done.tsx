import { CircleCheck, DoorOpen } from "lucide-react";
import { CopyButton } from "@/components/CopyButton";
import type { StepOf } from "../api/get-step";
import { Heading } from "./text";

const TITLES: Record<StepOf<"done">["outcome"], string> = {
  completed: "You have finished",
  failed_checks: "The study has ended",
  declined: "You are not taking part",
  withdrawn: "You have left the study",
  closed: "This study is closed",
};

export function Done({ step }: { step: StepOf<"done"> }) {
  const Icon = step.outcome === "completed" ? CircleCheck : DoorOpen;
  return (
    <div className="study-message">
      <Icon size={40} strokeWidth={1.5} aria-hidden />
      <Heading>{TITLES[step.outcome]}</Heading>
      <p>{step.text}</p>
      {step.completion_code && (
        <div className="study-code card">
          <span className="muted">Your code</span>
          <code>{step.completion_code}</code>
          <CopyButton text={step.completion_code}>Copy the code</CopyButton>
        </div>
      )}
      {step.return_url && (
        <a className="button primary" href={step.return_url} rel="noreferrer">
          Return with this code
        </a>
      )}
    </div>
  );
}
