import { queryOptions } from "@tanstack/react-query";
import { call, createApi } from "@/api/client";
import { deadline, persistently } from "./transient";

const getStep = (token: string) =>
  call(() => createApi(() => token).GET("/api/v1/participant/step", { signal: deadline() }));

export type Step = Awaited<ReturnType<typeof getStep>>;
export type StepOf<Kind extends Step["kind"]> = Extract<Step, { kind: Kind }>;

export const ANY_STEP = ["step"] as const;

/** Asked again whenever the tab comes back into view, since another may have moved on. */
export const stepQuery = (token: string) =>
  queryOptions({
    ...persistently,
    queryKey: [...ANY_STEP, token],
    queryFn: () => getStep(token),
    refetchInterval: ({ state: { data } }) => data?.kind === "waiting" && data.retry_seconds * 1000,
  });
