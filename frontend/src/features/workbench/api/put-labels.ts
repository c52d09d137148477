import { api, call, type Schemas } from "@/api/client";

export const putLabels = (session: string, body: Schemas["Relabeling"]) =>
  call(() =>
    api.PUT("/api/v1/labeling-sessions/{session}/labels", { params: { path: { session } }, body }),
  );
