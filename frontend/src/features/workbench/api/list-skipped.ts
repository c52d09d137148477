import { infiniteQueryOptions } from "@tanstack/react-query";
import { api, call } from "@/api/client";
import { byCursor } from "@/api/pages";

export const skippedQuery = (model: string) =>
  infiniteQueryOptions({
    queryKey: ["skipped", model],
    ...byCursor,
    queryFn: ({ pageParam: cursor }) =>
      call(() =>
        api.GET("/api/v1/models/{model}/skipped", {
          params: { path: { model }, query: { cursor } },
        }),
      ),
    select: ({ pages }) => pages.flatMap((page) => page.items),
  });
