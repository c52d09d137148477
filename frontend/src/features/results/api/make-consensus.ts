import { api, call } from "@/api/client";
import { outcomeOf } from "@/api/get-job";
import type { Cohort } from "./keys";

export const makeConsensus = (study: string, cohort: Cohort) =>
  call(() =>
    api.POST("/api/v1/studies/{study}/consensus", {
      params: { path: { study }, query: { cohort } },
    }),
  ).then(outcomeOf);
