import { queryOptions } from "@tanstack/react-query";
import { api, call } from "@/api/client";
import { ofVersion } from "./keys";

export const patchQuery = (version: string, prototype: string, patch: string) =>
  queryOptions({
    ...ofVersion(version, "patch", prototype, patch),
    queryFn: () =>
      call(() =>
        api.GET("/api/v1/versions/{version}/prototypes/{prototype}/patches/{patch}", {
          params: { path: { version, prototype, patch } },
        }),
      ),
  });
