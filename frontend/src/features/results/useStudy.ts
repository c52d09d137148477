import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useOutletContext, useSearchParams } from "react-router";
import type { Schemas } from "@/api/client";
import { STUDIES } from "./api/keys";

/** The study of the frame that this page is in. */
export const useStudy = () => useOutletContext<Schemas["Study"]>();

/** Whose answers the page shows: people's, or a dry run's. */
export const useCohort = (): "people" | "simulated" =>
  useSearchParams()[0].get("cohort") === "simulated" ? "simulated" : "people";

/** A request after which whatever is on screen about studies is fetched again. */
export function useStudyChange<Result, Input = void>(
  mutationFn: (input: Input) => Promise<Result>,
  then?: (result: Result) => unknown,
) {
  const cache = useQueryClient();
  return useMutation({
    mutationFn,
    onSuccess: async (result) => {
      await cache.invalidateQueries({ queryKey: STUDIES });
      await then?.(result);
    },
  });
}
