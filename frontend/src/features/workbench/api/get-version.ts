import { queryOptions } from "@tanstack/react-query";
import { api, call } from "@/api/client";
import { ofVersion } from "./keys";

export const versionQuery = (version: string) =>
  queryOptions({
    ...ofVersion(version, "itself"),
    queryFn: () =>
      call(() => api.GET("/api/v1/versions/{version}", { params: { path: { version } } })),
  });
