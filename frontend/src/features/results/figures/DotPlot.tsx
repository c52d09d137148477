import { percent } from "@/components/format";
import type { Estimate } from "./columns";

const MIDDLE = 14;
const SPREAD = 18;
// Steps of the golden ratio scatter equal values evenly, and the same way each time.
const GOLDEN = 0.618;

interface Props {
  estimate: Estimate;
  range: [number, number];
  /** What chance alone would give. */
  chance?: number | null;
}

/** A dot for each participant, over the mean and its interval. The figures stand beside it. */
export function DotPlot({
  estimate: { values, mean, low, high },
  range: [from, to],
  chance,
}: Props) {
  const x = (value: number) => percent((value - from) / (to - from), 2);
  const upright = (value: number) => ({ x1: x(value), x2: x(value), y1: 1, y2: 2 * MIDDLE - 1 });
  return (
    <svg className="dot-plot" height={2 * MIDDLE} aria-hidden>
      <line className="axis" x1="0" x2="100%" y1={MIDDLE} y2={MIDDLE} />
      {from < 0 && <line className="axis" {...upright(0)} />}
      {low !== null && high !== null && (
        <line className="interval" x1={x(low)} x2={x(high)} y1={MIDDLE} y2={MIDDLE} />
      )}
      {values.map((value, n) => (
        <circle
          key={n}
          cx={x(value)}
          cy={MIDDLE + SPREAD * (((0.5 + n * GOLDEN) % 1) - 0.5)}
          r={2.5}
        />
      ))}
      {typeof chance === "number" && <line className="chance" {...upright(chance)} />}
      {mean !== null && <line className="mean" {...upright(mean)} />}
    </svg>
  );
}
