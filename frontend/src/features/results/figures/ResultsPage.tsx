import { useQuery } from "@tanstack/react-query";
import { ChartScatter, Vote } from "lucide-react";
import type { Schemas } from "@/api/client";
import { Button } from "@/components/Button";
import { count } from "@/components/format";
import { Empty, Loaded, Notice } from "@/components/states";
import { resultsQuery } from "../api/get-results";
import { makeConsensus } from "../api/make-consensus";
import { CohortSwitch } from "../CohortSwitch";
import { useOpenInWorkbench } from "../useOpenInWorkbench";
import { useCohort, useStudy } from "../useStudy";
import { COLUMNS, SHARE, SIGNED_SHARE } from "./columns";
import { EstimateTable, Figure } from "./EstimateTable";
import { Exports } from "./Exports";
import { PrototypeTable } from "./PrototypeTable";
import { useThrottled } from "./useThrottled";

// The results of a large study take seconds of the process that also answers its participants.
const REFETCH_MS = 15_000;
const CHEAP_UP_TO = 20;

export function ResultsPage() {
  const cohort = useCohort();
  return (
    <>
      <CohortSwitch />
      {/* The key keeps one cohort's figures from standing in while the other's load. */}
      <Results key={cohort} />
    </>
  );
}

function Results() {
  const [study, cohort] = [useStudy(), useCohort()];
  const live = study[cohort].completed;
  const completed = useThrottled(live, live > CHEAP_UP_TO ? REFETCH_MS : 0);
  const results = useQuery(resultsQuery(study.id, cohort, completed));
  return (
    <Loaded query={results}>
      {(found) =>
        found.completed ? (
          <Findings results={found} />
        ) : (
          <>
            <Empty icon={ChartScatter} title="Nobody has completed the study yet">
              The results appear here as people finish.
            </Empty>
            <Exports />
          </>
        )
      }
    </Loaded>
  );
}

function Findings({ results }: { results: Schemas["StudyResults"] }) {
  const { measures, control, labelling, completed } = results;
  return (
    <>
      <Figure
        title="Table 2"
        about={`Over the ${completed} who completed. Each dot is one of them, the line is the mean, and the band is its 95% bootstrap interval. A dashed line is chance.`}
      >
        <EstimateTable
          rows={COLUMNS.map(({ name, scale, of, agreement }) => ({
            name,
            scale,
            estimate: of(measures),
            chance: agreement?.(measures).chance,
          }))}
        />
      </Figure>
      <Exports />
      <Figure
        title="Agreement corrected for chance"
        about="Matching A and B the better way round agrees often by luck. Here 0% is what shuffled labels would reach, and 100% is full agreement."
      >
        <EstimateTable
          rows={COLUMNS.flatMap(({ name, agreement }) =>
            agreement ? { name, scale: SIGNED_SHARE, estimate: agreement(measures).corrected } : [],
          )}
        />
      </Figure>
      {control && (
        <Figure
          title="Control"
          about="How often a new prototype was rated more consistent, where someone saw it split both ways. If the difference’s interval includes zero, the gain may be a wish to please."
        >
          <EstimateTable
            rows={[
              { name: "Split by their labels", scale: SHARE, estimate: control.real },
              { name: "Split by shuffled labels", scale: SHARE, estimate: control.shuffled },
              { name: "Difference", scale: SIGNED_SHARE, estimate: control.difference },
            ]}
          />
        </Figure>
      )}
      <Figure
        title="Each prototype"
        about={`Mean ± SD, and the 95% interval. ${count(labelling.splittable, "labelling")} could be split at once, ${labelling.revised} after a revision, and ${labelling.went_on} not at all. ${count(labelling.failed_splits, "split")} failed.`}
      >
        <PrototypeTable results={results.prototypes} />
      </Figure>
      <Consensus />
    </>
  );
}

function Consensus() {
  const [{ id }, cohort] = [useStudy(), useCohort()];
  const making = useOpenInWorkbench(() => makeConsensus(id, cohort));
  return (
    <section className="card stack">
      <h2>Consensus</h2>
      <p className="muted">
        Split each prototype that most found inconsistent by the majority’s labels, and open the
        result in the workbench.
      </p>
      <div className="row">
        <Button look="primary" icon={Vote} keys="c" busy={making.isPending} onClick={making.mutate}>
          {`Make the ${cohort === "simulated" ? "simulated " : ""}consensus version`}
        </Button>
      </div>
      {making.error && <Notice>{making.error.message}</Notice>}
    </section>
  );
}
