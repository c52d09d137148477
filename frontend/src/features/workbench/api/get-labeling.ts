import { api, call } from "@/api/client";

export const getLabeling = (session: string) =>
  call(() => api.GET("/api/v1/labeling-sessions/{session}", { params: { path: { session } } }));
