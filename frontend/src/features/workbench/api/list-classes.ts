import { queryOptions } from "@tanstack/react-query";
import { api, call } from "@/api/client";
import { allPages } from "@/api/pages";
import { ofVersion } from "./keys";

export const classesQuery = (version: string) =>
  queryOptions({
    ...ofVersion(version, "classes"),
    queryFn: () =>
      allPages((query) =>
        call(() =>
          api.GET("/api/v1/versions/{version}/classes", { params: { path: { version }, query } }),
        ),
      ),
  });
