import { infiniteQueryOptions } from "@tanstack/react-query";
import { api, call } from "@/api/client";
import { byCursor } from "@/api/pages";

/** The most that a study can have, so the first page holds all that the detector would pick. */
export const MOST_PROTOTYPES = 50;

/** A version's prototypes with their galleries, most inconsistent first. */
export const candidatesQuery = (version: string) =>
  infiniteQueryOptions({
    ...byCursor,
    queryKey: ["study-candidates", version],
    queryFn: ({ pageParam: cursor }) =>
      call(() =>
        api.GET("/api/v1/versions/{version}/prototypes", {
          params: {
            path: { version },
            query: { order: "inconsistency", patches: 10, limit: MOST_PROTOTYPES, cursor },
          },
        }),
      ),
    select: ({ pages }) => pages.flatMap((page) => page.items),
  });
