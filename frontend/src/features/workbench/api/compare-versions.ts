import { queryOptions } from "@tanstack/react-query";
import { api, call } from "@/api/client";
import { ofVersion } from "./keys";

export const comparisonQuery = (version: string, before: string) =>
  queryOptions({
    ...ofVersion(version, "comparison", before),
    queryFn: () =>
      call(() =>
        api.GET("/api/v1/versions/{version}/comparison", {
          params: { path: { version }, query: { before } },
        }),
      ),
  });
