import { queryOptions } from "@tanstack/react-query";
import { api, call } from "@/api/client";

export const defaultsQuery = queryOptions({
  queryKey: ["study-defaults"],
  queryFn: () => call(() => api.GET("/api/v1/studies/defaults")),
  staleTime: Infinity,
});
