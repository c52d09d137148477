import { api, call, type Schemas } from "@/api/client";

export const redesignStudy = (study: string, body: Schemas["NewStudy"]) =>
  call(() => api.PUT("/api/v1/studies/{study}", { params: { path: { study } }, body }));
