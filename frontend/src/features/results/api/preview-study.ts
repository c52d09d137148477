import { api, call } from "@/api/client";

export const previewStudy = (study: string) =>
  call(() => api.POST("/api/v1/studies/{study}/previews", { params: { path: { study } } }));
