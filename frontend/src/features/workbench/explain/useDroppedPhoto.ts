import { useEffect, useState } from "react";
import { createStore, useStore } from "@/api/store";

export interface Dropped {
  file: File;
  url: string;
}

// It outlives the page, so that the same photo can be put to another version.
const dropped = createStore<Dropped | null>(null);

function take(file: File | undefined) {
  if (!file) return;
  const earlier = dropped.get();
  dropped.set({ file, url: URL.createObjectURL(file) });
  if (earlier) URL.revokeObjectURL(earlier.url);
}

/** The photo last chosen, pasted, or dropped anywhere on the page. */
export function useDroppedPhoto() {
  const [dragging, setDragging] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const options = { signal: listening.signal };
    const over = (event: DragEvent) => {
      event.preventDefault();
      setDragging(true);
    };
    const drop = (event: DragEvent) => {
      event.preventDefault();
      setDragging(false);
      take(event.dataTransfer?.files[0]);
    };
    document.addEventListener("dragover", over, options);
    document.addEventListener("dragleave", () => setDragging(false), options);
    document.addEventListener("drop", drop, options);
    document.addEventListener("paste", (event) => take(event.clipboardData?.files[0]), options);
    return () => listening.abort();
  }, []);
  return { photo: useStore(dropped), dragging, take };
}
