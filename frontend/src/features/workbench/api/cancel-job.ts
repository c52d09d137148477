import { api, call } from "@/api/client";

export const cancelJob = (job: string) =>
  call(() => api.DELETE("/api/v1/jobs/{job}", { params: { path: { job } } }));
