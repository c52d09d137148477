import { keepPreviousData, queryOptions } from "@tanstack/react-query";
import { api, call, type Schemas } from "@/api/client";

export type Method = NonNullable<Schemas["SplitRequest"]["method"]>;

export const previewQuery = (session: string, revision: number, method: Method) =>
  queryOptions({
    queryKey: ["preview", session, revision, method],
    queryFn: () =>
      call(() =>
        api.GET("/api/v1/labeling-sessions/{session}/preview", {
          params: { path: { session }, query: { method } },
        }),
      ),
    placeholderData: keepPreviousData,
    staleTime: Infinity,
  });
