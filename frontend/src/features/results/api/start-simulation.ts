import { api, call, type Schemas } from "@/api/client";

export const startSimulation = (study: string, body: Schemas["Simulation"]) =>
  call(() => api.POST("/api/v1/studies/{study}/simulation", { params: { path: { study } }, body }));
