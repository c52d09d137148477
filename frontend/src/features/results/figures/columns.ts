import type { Schemas } from "@/api/client";
import { percent } from "@/components/format";

export type Estimate = Schemas["Estimate"];
type Measures = Schemas["Measures"];

export interface Scale {
  format: (value: number) => string;
  /** The ends of an axis that holds these values. */
  range: (values: number[]) => [number, number];
}

const upTo =
  (step: number) =>
  (values: number[]): [number, number] => [0, Math.ceil(Math.max(step, ...values) / step) * step];

export const SHARE: Scale = { format: (value) => percent(value), range: () => [0, 1] };
export const SIGNED_SHARE: Scale = { ...SHARE, range: (values) => [Math.min(-1, ...values), 1] };
const NUMBER: Scale = { format: (value) => value.toFixed(1), range: upTo(10) };
export const MINUTES: Scale = {
  format(minutes) {
    const seconds = Math.round(minutes * 60);
    return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  },
  range: upTo(1),
};

interface Column {
  name: string;
  scale: Scale;
  of: (measures: Measures) => Estimate;
  agreement?: (measures: Measures) => Schemas["Agreement"];
}

const agreeing = (name: string, agreement: NonNullable<Column["agreement"]>): Column => ({
  name,
  scale: SHARE,
  of: (measures) => agreement(measures).observed,
  agreement,
});

/** The paper's Table 2, in its order. */
export const COLUMNS: Column[] = [
  { name: "Judged inconsistent", scale: SHARE, of: (all) => all.inconsistent },
  { name: "More consistent after the split", scale: SHARE, of: (all) => all.more_consistent },
  agreeing("Agreement between users", (all) => all.agreement_users),
  agreeing("Agreement with the detector", (all) => all.agreement_heuristic),
  { name: "Time in minutes", scale: MINUTES, of: (all) => all.minutes },
  { name: "Decisions", scale: NUMBER, of: (all) => all.decisions },
];

export const shown = (value: number | null, { format }: Scale) =>
  value === null ? "–" : format(value);

export const interval = ({ low, high }: Estimate, { format }: Scale) =>
  low === null || high === null ? "–" : `${format(low)} to ${format(high)}`;
