import { useState } from "react";
import type { StepOf } from "../api/get-step";
import { unsentLabels } from "../remembered";

/** Phase II's labels so far, and the picture whose turn it is. */
export function useSorting(token: string, step: StepOf<"label">) {
  const { patches } = step;
  const [labels, setLabels] = useState(() => {
    const kept = unsentLabels(token).get();
    return kept?.step === step.id ? kept.labels : step.labels;
  });
  const firstUnlabelled = (given: typeof labels, from: number) =>
    patches
      .map((_, ahead) => (from + ahead) % patches.length)
      .find((place) => !given[patches[place]!.id]) ?? from;
  const [current, setCurrent] = useState(() => firstUnlabelled(labels, 0));

  return {
    labels,
    current,
    left: patches.filter(({ id }) => !labels[id]).length,
    select: (place: number) => setCurrent((place + patches.length) % patches.length),
    mark: (label: string) => {
      const next = { ...labels, [patches[current]!.id]: label };
      unsentLabels(token).set({ step: step.id, labels: next });
      setLabels(next);
      setCurrent(firstUnlabelled(next, current));
    },
  };
}
