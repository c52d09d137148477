import { api, call } from "@/api/client";

export const withdrawParticipant = (study: string, participant: string) =>
  call(() =>
    api.DELETE("/api/v1/studies/{study}/participants/{participant}", {
      params: { path: { study, participant } },
    }),
  );
