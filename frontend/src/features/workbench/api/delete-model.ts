import { api, call } from "@/api/client";

export const deleteModel = (model: string) =>
  call(() => api.DELETE("/api/v1/models/{model}", { params: { path: { model } } }));
