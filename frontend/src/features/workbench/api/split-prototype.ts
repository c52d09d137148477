import { api, call, type Schemas } from "@/api/client";
import { outcomeOf, WAIT_SECONDS } from "./get-job";

export const splitPrototype = (session: string, body: Schemas["SplitRequest"]) =>
  call(() =>
    api.POST("/api/v1/labeling-sessions/{session}/split", {
      params: { path: { session }, query: { wait: WAIT_SECONDS } },
      body,
    }),
  ).then(outcomeOf);
