import { api, call } from "@/api/client";

export const shareVersion = (version: string, shared: boolean) =>
  call(() =>
    api.PATCH("/api/v1/versions/{version}", { params: { path: { version } }, body: { shared } }),
  );
