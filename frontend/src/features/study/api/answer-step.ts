import { call, createApi, type Schemas } from "@/api/client";
import { deadline } from "./transient";

export const answerStep = (token: string, step: string, body: Schemas["Reply"]) =>
  call(() =>
    createApi(() => token).PUT("/api/v1/participant/steps/{step}", {
      params: { path: { step } },
      body,
      signal: deadline(),
    }),
  );
