import { call, createApi } from "@/api/client";
import { deadline } from "./transient";

export const withdraw = (token: string) =>
  call(() => createApi(() => token).DELETE("/api/v1/participant", { signal: deadline() }));
