import type { Schemas } from "@/api/client";

export type Cohort = Schemas["Participant"]["cohort"];

/** Every study query's key starts with this, so one change refreshes them all. */
export const STUDIES = ["studies"] as const;

/** How often a page that shows people arriving asks again. */
export const LIVE_MS = 2000;
