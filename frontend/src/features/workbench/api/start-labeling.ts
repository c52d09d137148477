import { api, call } from "@/api/client";

export const startLabeling = (version: string, prototype: string) =>
  call(() => api.POST("/api/v1/labeling-sessions", { body: { version, prototype } }));
