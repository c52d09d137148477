import type { Schemas } from "@/api/client";
import type { Step, StepOf } from "../api/get-step";

export interface StepProps<Kind extends Step["kind"]> {
  step: StepOf<Kind>;
  /** False just after the screen appears, and while its answer is being saved. */
  open: boolean;
  answer: (reply: Schemas["Reply"]) => void;
}
