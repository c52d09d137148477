import { useState } from "react";

/** Whether all of a screen's pictures are showing. Each reports under a name of its own. */
export function usePictures(count: number) {
  const [names, setNames] = useState<ReadonlySet<string>>(new Set());
  return {
    shown: names.size >= count,
    onShown: (name: string) => setNames((earlier) => new Set(earlier).add(name)),
  };
}
