import { queryOptions } from "@tanstack/react-query";
import { api, call } from "@/api/client";

export const clusterQuery = queryOptions({
  queryKey: ["cluster"],
  queryFn: () => call(() => api.GET("/api/v1/cluster")),
  refetchInterval: 2000,
});
