import { queryOptions } from "@tanstack/react-query";
import { api, call } from "@/api/client";

export const modelQuery = (model: string) =>
  queryOptions({
    queryKey: ["model", model],
    queryFn: () => call(() => api.GET("/api/v1/models/{model}", { params: { path: { model } } })),
  });
