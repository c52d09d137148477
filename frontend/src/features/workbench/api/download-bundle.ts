import { api, call } from "@/api/client";

export const downloadBundle = (version: string) =>
  call(() =>
    api.GET("/api/v1/versions/{version}/bundle", {
      params: { path: { version } },
      parseAs: "blob",
    }),
  );
