import { api, call } from "@/api/client";

export const fitModel = (name: string, zip: File, base: string | undefined, signal: AbortSignal) =>
  call(() =>
    api.POST("/api/v1/models", {
      params: { query: { name, base } },
      headers: { "Content-Type": "application/zip" },
      // The generated type of a binary body is a string; the file itself is what is sent.
      body: zip.name,
      bodySerializer: () => zip,
      signal,
    }),
  );
