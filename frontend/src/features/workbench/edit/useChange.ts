import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useNavigate } from "react-router";
import type { Schemas } from "@/api/client";
import { toast } from "@/components/Toasts";
import { type Change, changeVersion } from "../api/change-version";
import { carryListsOver } from "../api/list-prototypes";
import { to, useParam } from "../shared/addresses";

/** Change the open version, and move to the new one. */
export function useChange(onDone: () => void) {
  const version = useParam("version");
  const cache = useQueryClient();
  const navigate = useNavigate();
  const request = useMutation({
    mutationFn: (change: Change) => changeVersion(version, change),
    onSuccess: (outcome) => {
      void cache.invalidateQueries({ queryKey: ["history"] });
      toast(outcome.summary);
    },
  });
  const show = (outcome: Schemas["Outcome"], change: Change) => {
    onDone();
    if (!("name" in change)) return void navigate(to.comparison(outcome.version, version));
    carryListsOver(cache, version, outcome.version, change);
    const view = location.pathname.split("/").slice(3);
    const address = [to.galleries(outcome.version), ...view].join("/") + location.search;
    void navigate(address, { preventScrollReset: true });
  };
  // Given to `mutate`, it is dropped if the person has gone elsewhere by then.
  return { request, change: (change: Change) => request.mutate(change, { onSuccess: show }) };
}
