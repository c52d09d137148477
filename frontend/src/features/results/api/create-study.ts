import { api, call, type Schemas } from "@/api/client";

export const createStudy = (body: Schemas["NewStudy"]) =>
  call(() => api.POST("/api/v1/studies", { body }));
