import { useInfiniteQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { Schemas } from "@/api/client";
import { patchesQuery } from "../api/list-patches";
import type { Labels } from "./draft";

type Patch = Schemas["Patch"];

const AT_A_TIME = 10;

const distinct = (patches: Patch[]) => [...new Map(patches.map((one) => [one.id, one])).values()];

/** The patches laid out for labelling. New ones join at the end, so none ever moves. */
export function usePatchSheet(session: Schemas["LabelingSession"], labels: Labels) {
  const [laidOut, setLaidOut] = useState(session.patches);
  const patches = distinct([...laidOut, ...session.patches]);
  const [selectedId, setSelectedId] = useState(
    () => (patches.find(({ id }) => !labels[id]) ?? patches[0]!).id,
  );
  const place = Math.max(
    0,
    patches.findIndex(({ id }) => id === selectedId),
  );

  const bring = (more: Patch[]) => {
    setLaidOut((earlier) => distinct([...earlier, ...session.patches, ...more]));
    if (more[0]) setSelectedId(more[0].id);
  };

  const gallery = useInfiniteQuery(patchesQuery(session.version, session.prototype));
  const unseen = (all: Patch[] = []) =>
    all.filter(({ id }) => !patches.some((one) => one.id === id));
  const bringMore = async () => {
    let found = unseen(gallery.data);
    if (found.length < AT_A_TIME) found = unseen((await gallery.fetchNextPage()).data);
    bring(found.slice(0, AT_A_TIME));
  };

  return {
    patches,
    selected: patches[place]!,
    select: (patch: Patch) => bring([patch]),
    advance: () => setSelectedId((patches[place + 1] ?? patches[place]!).id),
    bringMore,
    exhausted: gallery.isSuccess && !gallery.hasNextPage && !unseen(gallery.data).length,
    error: gallery.error,
  };
}
