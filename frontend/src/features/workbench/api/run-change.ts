import type { Schemas } from "@/api/client";
import { getJob, isUnfinished, outcomeOf, WAIT_SECONDS } from "@/api/get-job";

type Submit = (header: { "Idempotency-Key": string }) => Promise<Schemas["Job"]>;

const keys = new Map<string, string>();

// `crypto.randomUUID` is missing on plain HTTP.
const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** Follow a change to its end. Until that is seen, the same `request` gives the same job. */
export async function runChange(request: unknown, submit: Submit) {
  const attempt = JSON.stringify(request);
  const key = keys.get(attempt) ?? newKey();
  keys.set(attempt, key);
  let job = await submit({ "Idempotency-Key": key });
  while (isUnfinished(job)) job = await getJob(job.id, WAIT_SECONDS);
  keys.delete(attempt);
  return outcomeOf(job);
}
