import { queryOptions } from "@tanstack/react-query";
import { api, call } from "./client";
import { allPages } from "./pages";

/** Your own versions of a model and the shared ones, oldest first. */
export const versionsQuery = (model: string) =>
  queryOptions({
    queryKey: ["history", model],
    queryFn: () =>
      allPages((query) =>
        call(() =>
          api.GET("/api/v1/models/{model}/versions", { params: { path: { model }, query } }),
        ),
      ),
  });
