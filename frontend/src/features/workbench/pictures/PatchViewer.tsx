import { keepPreviousData, useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { ChevronLeft, ChevronRight, Eye } from "lucide-react";
import { useEffect, useState } from "react";
import { Link } from "react-router";
import { Button } from "@/components/Button";
import { Dialog } from "@/components/Dialog";
import { Failed } from "@/components/states";
import { patchQuery } from "../api/get-patch";
import { prototypeQuery } from "../api/get-prototype";
import { patchesQuery } from "../api/list-patches";
import { to } from "../shared/addresses";
import { prototypeName } from "../shared/names";
import { ActivationMap } from "./ActivationMap";
import { placed } from "./Crop";
import { Photo } from "./Photo";
import { usePatchViewer, type Viewed } from "./usePatchViewer";

/** A patch in its photo, with the prototype's activation map. */
export function PatchViewer({ version, prototype, patch }: Viewed) {
  const view = usePatchViewer();
  const [mapped, setMapped] = useState(true);
  const name = useQuery(prototypeQuery(version, prototype)).data?.name ?? null;
  const shown = useQuery({
    ...patchQuery(version, prototype, patch),
    placeholderData: keepPreviousData,
  });
  const {
    data: gallery = [],
    hasNextPage,
    fetchNextPage,
  } = useInfiniteQuery(patchesQuery(version, prototype));

  const place = gallery.findIndex(({ id }) => id === patch);
  const atEnd = place >= 0 && place === gallery.length - 1;
  useEffect(() => {
    if (atEnd && hasNextPage) void fetchNextPage();
  }, [atEnd, hasNextPage, fetchNextPage]);
  const step = (by: number) => {
    const next = gallery[place + by];
    if (next) view({ version, prototype, patch: next.id });
  };

  const found = shown.data;
  return (
    <Dialog title={prototypeName({ id: prototype, name })} wide onClose={() => view(null)}>
      <div className="viewer">
        {found ? (
          <Photo url={found.photo_url} alt={found.photo}>
            {mapped && <ActivationMap activations={found.activations} box={found.box} />}
            <span className="box" style={placed(found.box)} />
          </Photo>
        ) : (
          <div className="photo-frame">
            {shown.error && <Failed error={shown.error} retry={shown.refetch} />}
          </div>
        )}
        <div className="stack">
          <span className="patch">{found && <img src={found.url} alt="The patch alone" />}</span>
          {found && (
            <dl className="facts">
              <dt>Class</dt>
              <dd>
                <Link to={to.class(version, found.label)}>{found.label}</Link>
              </dd>
              <dt>Activation</dt>
              <dd>{found.activation.toFixed(2)}</dd>
              <dt>Photo</dt>
              <dd className="small">{found.photo}</dd>
            </dl>
          )}
          <span className="spacer" />
          <Button icon={Eye} keys="v" aria-pressed={mapped} onClick={() => setMapped(!mapped)}>
            Activation map
          </Button>
          <div className="row">
            <Button look="icon" icon={ChevronLeft} keys="ArrowLeft" onClick={() => step(-1)}>
              Stronger patch
            </Button>
            <span className="spacer muted">{place >= 0 && `Patch ${place + 1}`}</span>
            <Button
              look="icon"
              icon={ChevronRight}
              keys="ArrowRight"
              onClick={() => step(1)}
              data-autofocus
            >
              Weaker patch
            </Button>
          </div>
        </div>
      </div>
    </Dialog>
  );
}
