import { useSearchParams } from "react-router";
import { Button } from "@/components/Button";
import { Remark } from "./marks";
import { useCohort, useStudy } from "./useStudy";

/** People or the dry run, never both. It shows only where there is a dry run. */
export function CohortSwitch() {
  const { people, simulated } = useStudy();
  const dry = useCohort() === "simulated";
  const [, setQuery] = useSearchParams();
  if (!simulated.joined && !dry) return null;
  return (
    <div className="row" role="group" aria-label="Whose answers">
      <Button aria-pressed={!dry} keys="h" onClick={() => setQuery({})}>
        {`People (${people.joined})`}
      </Button>
      <Button aria-pressed={dry} keys="s" onClick={() => setQuery({ cohort: "simulated" })}>
        {`Simulated (${simulated.joined})`}
      </Button>
      {dry && (
        <Remark>A program gave these answers. They say nothing about what people see.</Remark>
      )}
    </div>
  );
}
