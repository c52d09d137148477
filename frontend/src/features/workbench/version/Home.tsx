import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { Navigate } from "react-router";
import { modelsQuery } from "@/api/list-models";
import { versionsQuery } from "@/api/list-versions";
import { Loaded } from "@/components/states";
import { to, useParam } from "../shared/addresses";
import { latestOf } from "./lineage";

export const LAST_VERSION = "yoursprotop.version";

// A redirect is taken once, so it must not be taken on a list from the cache.
const settled = <T,>(query: UseQueryResult<T>) =>
  query.isFetching ? { ...query, data: undefined } : query;

/** Leads to the newest model's galleries. */
export function Home() {
  const models = useQuery(modelsQuery);
  return (
    <Loaded query={settled(models)}>
      {([newest]) => (newest ? <Latest model={newest.id} /> : <Navigate replace to="/models" />)}
    </Loaded>
  );
}

/** Leads back to the version that this tab had open. */
export function Resume() {
  const version = sessionStorage.getItem(LAST_VERSION);
  return version ? <Navigate replace to={to.galleries(version)} /> : <Home />;
}

export const LatestOfModel = () => <Latest model={useParam("model")} />;

function Latest({ model }: { model: string }) {
  const history = useQuery(versionsQuery(model));
  return (
    <Loaded query={settled(history)}>
      {(versions) => <Navigate replace to={to.galleries(latestOf(versions)?.id ?? model)} />}
    </Loaded>
  );
}
