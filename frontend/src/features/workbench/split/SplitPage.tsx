import { useQuery, useQueryClient } from "@tanstack/react-query";
import { meQuery } from "@/api/get-me";
import { Empty, Loaded } from "@/components/states";
import { prototypeQuery } from "../api/get-prototype";
import { useParam } from "../shared/addresses";
import { openLabeling } from "./open-labeling";
import { Worksheet } from "./Worksheet";

export function SplitPage() {
  const [version, id] = [useParam("version"), useParam("prototype")];
  const cache = useQueryClient();
  const prototype = useQuery(prototypeQuery(version, id));
  const labeling = useQuery({
    queryKey: ["labeling", version, id],
    queryFn: async () => openLabeling((await cache.ensureQueryData(meQuery)).id, version, id),
    staleTime: Infinity,
    gcTime: 0,
    structuralSharing: false,
  });
  return (
    <Loaded query={prototype}>
      {(found) =>
        found.methods.length && found.patches.length ? (
          <Loaded query={labeling}>
            {(keeper) => (
              <Worksheet key={keeper.state.get().saved.id} prototype={found} keeper={keeper} />
            )}
          </Loaded>
        ) : (
          <Empty level={1} title="This prototype cannot be split">
            It has no patches to label.
          </Empty>
        )
      }
    </Loaded>
  );
}
