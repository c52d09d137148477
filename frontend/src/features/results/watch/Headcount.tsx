import type { Schemas } from "@/api/client";
import { count } from "@/components/format";
import { type Stage, STAGES } from "./stages";

export function Headcount({ counts, cap }: { counts: Schemas["Headcount"]; cap?: number | null }) {
  const { completed, joined, pending_splits, failed_splits } = counts;
  return (
    <>
      <dl className="study-counts">
        {Object.entries(STAGES).map(([stage, name]) => (
          <div key={stage} className={counts[stage as Stage] ? undefined : "muted"}>
            <dt>{name}</dt>
            <dd>{counts[stage as Stage]}</dd>
          </div>
        ))}
      </dl>
      <progress value={completed} max={cap ?? (joined || 1)} aria-label="Completed" />
      <p className="muted small">
        {completed} of {cap ? count(cap, "place") : `${joined} who joined`} completed ·{" "}
        {count(pending_splits, "split")} under way · {failed_splits} failed
      </p>
      {counts.withdrawn_after_completing > 0 && (
        <p className="muted small">
          {counts.withdrawn_after_completing} withdrew after finishing. They hold the completion
          code, but are not in the payment list.
        </p>
      )}
    </>
  );
}
