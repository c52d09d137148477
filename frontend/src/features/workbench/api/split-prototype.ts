import { api, call, type Schemas } from "@/api/client";
import { WAIT_SECONDS } from "@/api/get-job";
import { runChange } from "./run-change";

export const splitPrototype = (session: string, body: Schemas["SplitRequest"]) =>
  runChange({ session, body }, (header) =>
    call(() =>
      api.POST("/api/v1/labeling-sessions/{session}/split", {
        params: { path: { session }, query: { wait: WAIT_SECONDS }, header },
        body,
      }),
    ),
  );
