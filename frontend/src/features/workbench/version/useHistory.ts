import { useQuery } from "@tanstack/react-query";
import { versionsQuery } from "@/api/list-versions";
import { versionQuery } from "../api/get-version";
import { useParam } from "../shared/addresses";

/** The open version, and every version of its model that you can see. */
export function useHistory() {
  const current = useQuery(versionQuery(useParam("version"))).data;
  const history = useQuery({ ...versionsQuery(current?.model ?? ""), enabled: Boolean(current) });
  return { current, history };
}
