import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { useWindowVirtualizer, type VirtualItem } from "@tanstack/react-virtual";
import { type ReactNode, useCallback, useEffect, useLayoutEffect, useState } from "react";
import type { Schemas } from "@/api/client";
import { Loaded } from "@/components/states";
import { prototypesQuery, type Selection } from "../api/list-prototypes";
import { PatchesPlaceholder } from "../pictures/Patches";
import { useParam } from "../shared/addresses";
import { More } from "../shared/More";
import { useArrowKeys } from "../shared/useArrowKeys";
import { GalleryRow } from "./GalleryRow";
import { MergeBar } from "./MergeBar";
import { useRowGeometry } from "./useRowGeometry";

type Prototype = Schemas["Prototype"];

const ROWS_AHEAD = 60;
const ROWS_AHEAD_AT_FIRST = 10;
const UNDER_THE_BAR = 48;

/** Galleries without end. Only the rows near the screen exist. */
export function GalleryList({ selection, empty }: { selection: Selection; empty: ReactNode }) {
  const version = useParam("version");
  const query = useInfiniteQuery({
    ...prototypesQuery(version, selection),
    placeholderData: keepPreviousData,
  });
  const prototypes = query.data ?? [];
  const [chosen, setChosen] = useState<string>();
  const [marks, setMarks] = useState<Prototype[]>([]);
  // Another version may lack a marked prototype, or show other patches for it.
  const [markedIn, setMarkedIn] = useState(version);
  if (markedIn !== version) {
    setMarkedIn(version);
    setMarks([]);
  }
  const mark = useCallback((one: Prototype) => {
    setMarks((all) =>
      all.some(({ id }) => id === one.id) ? all.filter(({ id }) => id !== one.id) : [...all, one],
    );
  }, []);
  useArrowKeys();

  const { list, top, height } = useRowGeometry();
  const rows = useWindowVirtualizer({
    count: prototypes.length,
    estimateSize: () => height,
    scrollMargin: top,
    overscan: 3,
    useFlushSync: false,
  });
  useLayoutEffect(() => rows.measure(), [rows, height]);
  const isScrolling = useCallback(() => rows.isScrolling, [rows]);
  const shown = rows.getVirtualItems();

  const ahead = shown[0]?.index ? ROWS_AHEAD : ROWS_AHEAD_AT_FIRST;
  const nearEnd = (shown.at(-1)?.index ?? 0) + ahead >= prototypes.length;
  const wanted = nearEnd && query.hasNextPage && !query.isFetching && !query.error;
  const { fetchNextPage } = query;
  useEffect(() => {
    if (wanted) void fetchNextPage();
  }, [wanted, fetchNextPage, prototypes.length]);

  // The keys act on the row last chosen or, once that is scrolled away, on the first in sight.
  const inSight = ({ start }: VirtualItem) =>
    !rows.isScrolling && start >= (rows.scrollOffset ?? 0) + UNDER_THE_BAR;
  const selected =
    shown.find(({ index }) => prototypes[index]!.id === chosen) ?? shown.find(inSight);
  return (
    <div ref={list} aria-busy={query.isPlaceholderData}>
      <Loaded query={query} placeholder={<Placeholder height={height} />}>
        {(found) => !found.length && empty}
      </Loaded>
      <div className="gallery-list" style={{ height: prototypes.length * height }}>
        {shown.map(({ index }) => {
          const prototype = prototypes[index]!;
          const choose = () => setChosen(prototype.id);
          return (
            <div
              key={prototype.id}
              style={{ top: index * height, height }}
              data-row={index}
              onFocus={choose}
              onPointerDown={choose}
            >
              <GalleryRow
                version={version}
                prototype={prototype}
                selected={index === selected?.index}
                marked={marks.some(({ id }) => id === prototype.id)}
                onMark={mark}
                isScrolling={isScrolling}
              />
            </div>
          );
        })}
      </div>
      {query.error && <More query={query} />}
      {marks.length > 0 && <MergeBar marks={marks} onClear={() => setMarks([])} />}
    </div>
  );
}

function Placeholder({ height }: { height: number }) {
  return (
    <div role="status" aria-label="Loading the galleries">
      {[0, 1, 2, 3].map((row) => (
        <div key={row} className="gallery" style={{ height }}>
          <header />
          <PatchesPlaceholder />
        </div>
      ))}
    </div>
  );
}
