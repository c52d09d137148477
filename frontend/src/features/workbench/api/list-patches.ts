import { infiniteQueryOptions } from "@tanstack/react-query";
import { api, call } from "@/api/client";
import { byCursor } from "@/api/pages";
import { ofVersion } from "./keys";

export const patchesQuery = (version: string, prototype: string) =>
  infiniteQueryOptions({
    ...ofVersion(version, "patches", prototype),
    ...byCursor,
    queryFn: ({ pageParam: cursor }) =>
      call(() =>
        api.GET("/api/v1/versions/{version}/prototypes/{prototype}/patches", {
          params: { path: { version, prototype }, query: { cursor, limit: 30 } },
        }),
      ),
    select: ({ pages }) => pages.flatMap((page) => page.items),
  });
