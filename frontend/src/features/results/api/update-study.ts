import { api, call, type Schemas } from "@/api/client";

export const updateStudy = (study: string, body: Schemas["StudyUpdate"]) =>
  call(() => api.PATCH("/api/v1/studies/{study}", { params: { path: { study } }, body }));
