import { queryOptions } from "@tanstack/react-query";
import { api, call } from "@/api/client";
import { allPages } from "@/api/pages";
import { type Cohort, LIVE_MS, STUDIES } from "./keys";

export const participantsQuery = (study: string, cohort: Cohort) =>
  queryOptions({
    queryKey: [...STUDIES, study, "participants", cohort],
    queryFn: () =>
      allPages((page) =>
        call(() =>
          api.GET("/api/v1/studies/{study}/participants", {
            params: { path: { study }, query: { ...page, cohort } },
          }),
        ),
      ),
    refetchInterval: LIVE_MS,
  });
