import type { Schemas } from "@/api/client";

export function FitProgress({ job: { state, progress } }: { job: Schemas["Job"] }) {
  const stage = progress?.stage ?? (state === "queued" ? "Waiting for another fit" : "Starting");
  const counted = progress && progress.total > 1 ? progress : null;
  return (
    <div className="stack">
      <p className="row">
        <span className="spacer" role="status">
          {stage}
        </span>
        <span className="muted">{counted && `${counted.done} of ${counted.total}`}</span>
      </p>
      <progress aria-label={stage} value={counted?.done} max={counted?.total} />
    </div>
  );
}
