import { useEffect, useState } from "react";
import type { Schemas } from "@/api/client";
import type { Step } from "../api/get-step";
import { Check } from "./Check";
import { Compare } from "./Compare";
import { Consent } from "./Consent";
import { Done } from "./Done";
import { Instructions } from "./Instructions";
import { Judge } from "./Judge";
import { Label } from "./Label";
import { Waiting } from "./Waiting";

// The second half of a double press lands within this, and must not answer the next screen.
const SETTLING_MS = 500;

interface Props {
  token: string;
  step: Step;
  saving: boolean;
  answer: (reply: Schemas["Reply"]) => void;
}

/** One step. Give it a new key for the next. */
export function StepScreen({ token, step, saving, answer }: Props) {
  const [settled, setSettled] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(true), SETTLING_MS);
    return () => clearTimeout(timer);
  }, []);

  const props = { open: settled && !saving, answer };
  switch (step.kind) {
    case "consent":
      return <Consent step={step} {...props} />;
    case "instructions":
      return <Instructions step={step} {...props} />;
    case "check":
      return <Check step={step} {...props} />;
    case "judge":
      return <Judge step={step} {...props} />;
    case "label":
      return <Label step={step} token={token} {...props} />;
    case "waiting":
      return <Waiting />;
    case "compare":
      return <Compare step={step} {...props} />;
    case "done":
      return <Done step={step} />;
  }
}
