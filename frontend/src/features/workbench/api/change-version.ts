import { api, call } from "@/api/client";
import type { operations } from "@/api/schema";
import { WAIT_SECONDS } from "@/api/get-job";
import { runChange } from "./run-change";

export type Change = operations["change_version"]["requestBody"]["content"]["application/json"];

export const changeVersion = (version: string, body: Change) =>
  runChange({ version, body }, (header) =>
    call(() =>
      api.POST("/api/v1/versions/{version}/changes", {
        params: { path: { version }, query: { wait: WAIT_SECONDS }, header },
        body,
      }),
    ),
  );
