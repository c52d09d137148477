import { keepPreviousData, queryOptions } from "@tanstack/react-query";
import { api, call } from "@/api/client";
import { type Cohort, STUDIES } from "./keys";

/** The bootstrap is costly, so it is asked for again only when `completed` changes. */
export const resultsQuery = (study: string, cohort: Cohort, completed: number) =>
  queryOptions({
    queryKey: [...STUDIES, study, "results", cohort, completed],
    queryFn: () =>
      call(() =>
        api.GET("/api/v1/studies/{study}/results", {
          params: { path: { study }, query: { cohort } },
        }),
      ),
    placeholderData: keepPreviousData,
  });
