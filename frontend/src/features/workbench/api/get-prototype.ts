import { queryOptions } from "@tanstack/react-query";
import { api, call } from "@/api/client";
import { ofVersion } from "./keys";

export const prototypeQuery = (version: string, prototype: string) =>
  queryOptions({
    ...ofVersion(version, "prototype", prototype),
    queryFn: () =>
      call(() =>
        api.GET("/api/v1/versions/{version}/prototypes/{prototype}", {
          params: { path: { version, prototype } },
        }),
      ),
  });
