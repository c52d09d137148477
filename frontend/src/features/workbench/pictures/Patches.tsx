import type { CSSProperties } from "react";
import type { Schemas } from "@/api/client";
import { usePatchViewer } from "./usePatchViewer";

interface Props {
  version: string;
  prototype: string;
  patches: Schemas["Patch"][];
  columns?: number;
  /** Keep the places, and fetch no pictures yet. */
  blank?: boolean;
}

/** A browser goes on fetching a picture that has left the page, ahead of those that are on it. */
const abandonWhenGone = (image: HTMLImageElement) => () =>
  queueMicrotask(() => {
    if (!image.isConnected && !image.complete) image.removeAttribute("src");
  });

/** A prototype's patches, each of which opens in its photo. */
export function Patches({ version, prototype, patches, columns = 10, blank }: Props) {
  const view = usePatchViewer();
  return (
    <div className="patches" style={{ "--columns": columns } as CSSProperties}>
      {patches.map((patch, place) => (
        <button
          key={patch.id}
          type="button"
          className="patch"
          data-cell
          tabIndex={place ? -1 : 0}
          aria-label={`Patch ${place + 1}, from ${patch.label}`}
          onClick={() => view({ version, prototype, patch: patch.id })}
        >
          {!blank && <img ref={abandonWhenGone} src={patch.url} alt="" decoding="async" />}
        </button>
      ))}
      {!patches.length && <p className="muted">It shows in no training photo.</p>}
    </div>
  );
}

export function PatchesPlaceholder({ columns = 10, rows = 1 }) {
  return (
    <div className="patches" style={{ "--columns": columns } as CSSProperties} aria-hidden>
      {Array.from({ length: columns * rows }, (_, place) => (
        <span key={place} className="patch" />
      ))}
    </div>
  );
}
