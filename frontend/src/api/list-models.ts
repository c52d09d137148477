import { queryOptions } from "@tanstack/react-query";
import { api, call } from "./client";
import { allPages } from "./pages";

/** Newest first. */
export const modelsQuery = queryOptions({
  queryKey: ["models"],
  queryFn: () => allPages((query) => call(() => api.GET("/api/v1/models", { params: { query } }))),
});
