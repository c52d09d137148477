import { api, call } from "@/api/client";

export const deleteStudy = (study: string) =>
  call(() => api.DELETE("/api/v1/studies/{study}", { params: { path: { study } } }));
