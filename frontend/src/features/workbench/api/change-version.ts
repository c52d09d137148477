import { api, call } from "@/api/client";
import type { operations } from "@/api/schema";
import { outcomeOf, WAIT_SECONDS } from "./get-job";

export type Change = operations["change_version"]["requestBody"]["content"]["application/json"];

export const changeVersion = (version: string, body: Change) =>
  call(() =>
    api.POST("/api/v1/versions/{version}/changes", {
      params: { path: { version }, query: { wait: WAIT_SECONDS } },
      body,
    }),
  ).then(outcomeOf);
