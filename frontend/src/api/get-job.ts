import { api, call, type Schemas } from "./client";

type Job = Schemas["Job"];

export const WAIT_SECONDS = 20;
export const POLL_MS = 700;

export const isUnfinished = ({ state }: Job) => state === "queued" || state === "running";

export const getJob = (job: string, wait = 0) =>
  call(() => api.GET("/api/v1/jobs/{job}", { params: { path: { job }, query: { wait } } }));

/** Follow a change to its end. */
export async function outcomeOf(job: Job) {
  while (isUnfinished(job)) job = await getJob(job.id, WAIT_SECONDS);
  if (job.result && "summary" in job.result) return job.result;
  throw new Error(job.error ?? "The change was cancelled.");
}
