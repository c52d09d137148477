import { api, call } from "@/api/client";

export const clearSimulation = (study: string) =>
  call(() => api.DELETE("/api/v1/studies/{study}/simulation", { params: { path: { study } } }));
