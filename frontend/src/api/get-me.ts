import { queryOptions, useQuery } from "@tanstack/react-query";
import { api, call } from "./client";

export const meQuery = queryOptions({
  queryKey: ["me"],
  queryFn: () => call(() => api.GET("/api/v1/me")),
});

export const useIsOwner = () => useQuery(meQuery).data?.role === "owner";
