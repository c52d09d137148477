import { queryOptions } from "@tanstack/react-query";
import { api, call } from "@/api/client";
import { isUnfinished, POLL_MS } from "@/api/get-job";

/** Newest first. */
export const fitsQuery = queryOptions({
  queryKey: ["fits"],
  queryFn: () => call(() => api.GET("/api/v1/jobs", { params: { query: { kind: "fit" } } })),
  refetchInterval: ({ state }) => (state.data?.items.some(isUnfinished) ? POLL_MS : false),
});
