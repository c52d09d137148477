import { queryOptions } from "@tanstack/react-query";
import { api, call } from "@/api/client";
import { ofVersion } from "./keys";

export const testPhotoQuery = (version: string, photo: string) =>
  queryOptions({
    ...ofVersion(version, "test photo", photo),
    queryFn: () =>
      call(() =>
        api.GET("/api/v1/versions/{version}/test-photos/{photo}", {
          params: { path: { version, photo } },
        }),
      ),
  });
