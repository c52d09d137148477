import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { count, percent } from "@/components/format";
import { Page } from "@/components/Page";
import { Loaded } from "@/components/states";
import { prototypeQuery } from "../api/get-prototype";
import { patchesQuery } from "../api/list-patches";
import { PrototypeActions } from "../edit/PrototypeActions";
import { Patches, PatchesPlaceholder } from "../pictures/Patches";
import { useParam } from "../shared/addresses";
import { More } from "../shared/More";
import { prototypeName } from "../shared/names";
import { useArrowKeys } from "../shared/useArrowKeys";
import { Votes } from "./Votes";

export function PrototypePage() {
  const [version, id] = [useParam("version"), useParam("prototype")];
  const query = useQuery(prototypeQuery(version, id));
  const patches = useInfiniteQuery(patchesQuery(version, id));
  useArrowKeys();
  return (
    <Loaded query={query}>
      {(prototype) => (
        <Page
          title={prototypeName(prototype)}
          about={<Votes version={version} votes={prototype.classes} />}
          actions={<PrototypeActions prototype={prototype} keyed />}
        >
          <dl className="stats">
            <div>
              <dt>Shows in</dt>
              <dd>{count(prototype.photos, "photo")}</dd>
            </div>
            <div>
              <dt>Share of all evidence</dt>
              <dd>{percent(prototype.importance, 2)}</dd>
            </div>
            <div>
              <dt>Inconsistency</dt>
              <dd>
                {prototype.inconsistency ? prototype.inconsistency.toFixed(2) : "Not flagged"}
              </dd>
            </div>
          </dl>
          <h2>Its patches, strongest first</h2>
          <Loaded query={patches} placeholder={<PatchesPlaceholder rows={3} />}>
            {(found) => <Patches version={version} prototype={id} patches={found} />}
          </Loaded>
          <More query={patches} />
        </Page>
      )}
    </Loaded>
  );
}
