import { queryOptions } from "@tanstack/react-query";
import { api, call } from "@/api/client";
import { allPages } from "@/api/pages";
import { STUDIES } from "./keys";

/** Newest first. */
export const studiesQuery = queryOptions({
  queryKey: STUDIES,
  queryFn: () => allPages((query) => call(() => api.GET("/api/v1/studies", { params: { query } }))),
});
