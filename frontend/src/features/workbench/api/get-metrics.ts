import { queryOptions } from "@tanstack/react-query";
import { api, call } from "@/api/client";
import { ofVersion } from "./keys";

export const metricsQuery = (version: string) =>
  queryOptions({
    ...ofVersion(version, "metrics"),
    queryFn: () =>
      call(() => api.GET("/api/v1/versions/{version}/metrics", { params: { path: { version } } })),
  });
