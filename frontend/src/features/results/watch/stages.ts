/** Where someone is, or how their study ended. */
export const STAGES = {
  introduction: "Reading",
  labelling: "Phases I and II",
  comparing: "Phase III",
  completed: "Completed",
  abandoned: "Abandoned",
  failed_checks: "Failed checks",
  declined: "Declined",
  withdrawn: "Withdrew",
};

export type Stage = keyof typeof STAGES;
