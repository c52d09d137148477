import { api, call } from "@/api/client";

export const getResumeLink = (study: string, participant: string) =>
  call(() =>
    api.POST("/api/v1/studies/{study}/participants/{participant}/link", {
      params: { path: { study, participant } },
    }),
  );
