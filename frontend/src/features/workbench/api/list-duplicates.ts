import { infiniteQueryOptions } from "@tanstack/react-query";
import { api, call } from "@/api/client";
import { byCursor } from "@/api/pages";
import { ofVersion } from "./keys";

export const duplicatesQuery = (version: string) =>
  infiniteQueryOptions({
    ...ofVersion(version, "duplicates"),
    ...byCursor,
    queryFn: ({ pageParam: cursor }) =>
      call(() =>
        api.GET("/api/v1/versions/{version}/duplicates", {
          params: { path: { version }, query: { cursor, limit: 10 } },
        }),
      ),
    select: ({ pages }) => pages.flatMap((page) => page.items),
  });
