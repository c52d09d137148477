import { queryOptions } from "@tanstack/react-query";
import { api, call } from "@/api/client";
import { ofVersion } from "./keys";

/** `address` is the photo's own blob: address, which tells one photo from another. */
export const predictionQuery = (version: string, photo: File, address: string) =>
  queryOptions({
    ...ofVersion(version, "prediction", address),
    queryFn: () => {
      const form = new FormData();
      form.set("photo", photo);
      return call(() =>
        api.POST("/api/v1/versions/{version}/predictions", {
          params: { path: { version } },
          body: { photo: photo.name },
          bodySerializer: () => form,
        }),
      );
    },
  });
