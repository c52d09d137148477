import { api, call } from "@/api/client";

export const revokeMember = (member: string) =>
  call(() => api.DELETE("/api/v1/members/{member}", { params: { path: { member } } }));
