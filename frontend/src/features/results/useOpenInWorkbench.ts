import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useNavigate } from "react-router";
import type { Schemas } from "@/api/client";
import { versionsQuery } from "@/api/list-versions";
import { useStudy } from "./useStudy";

/** Make a version from the study's labels, and go to it. */
export function useOpenInWorkbench(make: () => Promise<Schemas["Outcome"]>) {
  const navigate = useNavigate();
  const cache = useQueryClient();
  const { queryKey } = versionsQuery(useStudy().model);
  const making = useMutation({
    mutationFn: make,
    onSuccess: () => cache.invalidateQueries({ queryKey }),
  });
  // Given here, the callback is dropped if the researcher has left the page meanwhile.
  const mutate = () =>
    making.mutate(undefined, { onSuccess: ({ version }) => void navigate(`/v/${version}`) });
  return { mutate, isPending: making.isPending, error: making.error };
}
