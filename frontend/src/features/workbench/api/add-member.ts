import { api, call } from "@/api/client";

export const addMember = (name: string) =>
  call(() => api.POST("/api/v1/members", { body: { name } }));
