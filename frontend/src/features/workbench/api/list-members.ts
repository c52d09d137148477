import { queryOptions } from "@tanstack/react-query";
import { api, call } from "@/api/client";
import { allPages } from "@/api/pages";

export const membersQuery = queryOptions({
  queryKey: ["members"],
  queryFn: () => allPages((query) => call(() => api.GET("/api/v1/members", { params: { query } }))),
});
