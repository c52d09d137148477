import { call, createApi, type Schemas } from "@/api/client";
import { deadline } from "./transient";

export const joinStudy = (study: string, body: Schemas["Joining"]) =>
  call(() =>
    createApi(() => null).POST("/api/v1/studies/{study}/participants", {
      params: { path: { study } },
      body,
      signal: deadline(),
    }),
  );
