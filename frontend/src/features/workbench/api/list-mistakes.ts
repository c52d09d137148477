import { infiniteQueryOptions } from "@tanstack/react-query";
import { api, call } from "@/api/client";
import { byCursor } from "@/api/pages";
import { ofVersion } from "./keys";

export const mistakesQuery = (version: string, truth?: string) =>
  infiniteQueryOptions({
    ...ofVersion(version, "mistakes", truth),
    ...byCursor,
    queryFn: ({ pageParam: cursor }) =>
      call(() =>
        api.GET("/api/v1/versions/{version}/mistakes", {
          params: { path: { version }, query: { cursor, limit: 30, class: truth } },
        }),
      ),
    select: ({ pages }) => pages.flatMap((page) => page.items),
  });
