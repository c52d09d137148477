import { Bot } from "lucide-react";
import { useState } from "react";
import type { Schemas } from "@/api/client";
import { Button } from "@/components/Button";
import { ButtonLink } from "@/components/ButtonLink";
import { FormDialog } from "@/components/FormDialog";
import { Notice } from "@/components/states";
import { clearSimulation } from "../api/clear-simulation";
import { startSimulation } from "../api/start-simulation";
import { SimulatedTag } from "../marks";
import { useStudyChange } from "../useStudy";
import { Headcount } from "./Headcount";

export function DryRun({ study }: { study: Schemas["Study"] }) {
  const [asking, setAsking] = useState(false);
  const starting = useStudyChange(
    (form: FormData) =>
      startSimulation(study.id, {
        participants: Number(form.get("participants")),
        error_rate: Number(form.get("errors")) / 100,
        pace: Number(form.get("pace")),
      }),
    () => setAsking(false),
  );
  const clearing = useStudyChange(() => clearSimulation(study.id));
  const exists = study.simulated.joined > 0;

  return (
    <section className="card stack" aria-label="Dry run">
      <div className="row">
        <h2>Dry run</h2>
        <SimulatedTag />
        <span className="spacer" />
        {exists && (
          <>
            <Button look="quiet" busy={clearing.isPending} onClick={() => clearing.mutate()}>
              Clear the dry run
            </Button>
            <ButtonLink to="results?cohort=simulated">Simulated results</ButtonLink>
          </>
        )}
        <Button icon={Bot} keys="d" onClick={() => setAsking(true)}>
          Start a dry run
        </Button>
      </div>
      {clearing.error && <Notice>{clearing.error.message}</Notice>}
      {exists ? (
        <Headcount counts={study.simulated} />
      ) : (
        <p className="muted">
          Rehearse before you pay anyone. Simulated participants take no place, freeze nothing and
          never mix with people’s results.
        </p>
      )}
      {asking && (
        <FormDialog
          title="Dry run"
          action="Start"
          request={starting}
          onSubmit={starting.mutate}
          onClose={() => setAsking(false)}
        >
          <p className="muted">
            They answer from the photos’ part annotations, or from the detector’s groups where there
            are none. This replaces the last dry run.
          </p>
          <label className="field">
            Simulated participants
            <input name="participants" type="number" min={1} max={200} defaultValue={18} required />
          </label>
          <label className="field">
            Wrong decisions, in percent
            <input name="errors" type="number" min={0} max={100} defaultValue={10} required />
          </label>
          <label className="field">
            Seconds for each decision
            <input
              name="pace"
              type="number"
              min={0}
              max={10}
              step="any"
              defaultValue={0}
              required
            />
          </label>
        </FormDialog>
      )}
    </section>
  );
}
