import { queryOptions } from "@tanstack/react-query";
import { api, call } from "@/api/client";
import { LIVE_MS, STUDIES } from "./keys";

export const studyQuery = (study: string) =>
  queryOptions({
    queryKey: [...STUDIES, study],
    queryFn: () => call(() => api.GET("/api/v1/studies/{study}", { params: { path: { study } } })),
    refetchInterval: ({ state }) => state.data !== undefined && LIVE_MS,
  });
