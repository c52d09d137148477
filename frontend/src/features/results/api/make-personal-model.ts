import { api, call } from "@/api/client";
import { outcomeOf } from "@/api/get-job";

export const makePersonalModel = (study: string, participant: string) =>
  call(() =>
    api.POST("/api/v1/studies/{study}/participants/{participant}/model", {
      params: { path: { study, participant } },
    }),
  ).then(outcomeOf);
