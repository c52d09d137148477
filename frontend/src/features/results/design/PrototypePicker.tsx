import { useInfiniteQuery } from "@tanstack/react-query";
import type { Schemas } from "@/api/client";
import { Button } from "@/components/Button";
import { count } from "@/components/format";
import { Loaded } from "@/components/states";
import { candidatesQuery } from "../api/list-candidates";
import { Remark, Strip } from "../marks";
import type { Editing } from "./fields";

/** The detector's choice, until a box is ticked or cleared: from then on, the researcher's own. */
export function PrototypePicker({ editing: { draft, change } }: { editing: Editing }) {
  const candidates = useInfiniteQuery(candidatesQuery(draft.version));
  const wanted = draft.count ?? 0;
  const splittable = ({ methods }: Schemas["Prototype"]) => methods.some((m) => m === draft.method);
  const detected = (candidates.data ?? [])
    .filter((one) => one.inconsistency > 0 && splittable(one))
    .slice(0, wanted)
    .map(({ id }) => id);
  const chosen = draft.prototypes ?? detected;
  const toggle = (id: string) =>
    change({
      prototypes: chosen.includes(id) ? chosen.filter((one) => one !== id) : [...chosen, id],
    });

  function summary() {
    if (!candidates.data) return "Asking the detector…";
    if (draft.prototypes) return `Your own choice of ${count(chosen.length, "prototype")}.`;
    if (chosen.length === wanted) return `The detector’s ${wanted} most inconsistent prototypes.`;
    return `The detector flags only ${chosen.length} of the ${wanted} that you asked for. You can tick more.`;
  }

  return (
    <>
      <div className="row" role="status">
        <Remark>{summary()}</Remark>
        {draft.prototypes && (
          <Button look="quiet" onClick={() => change({ prototypes: null })}>
            Use the detector’s choice
          </Button>
        )}
      </div>
      <div className="study-candidates">
        <Loaded query={candidates}>
          {(items) =>
            items.map((one) => (
              <label key={one.id}>
                <input
                  type="checkbox"
                  checked={chosen.includes(one.id)}
                  disabled={!splittable(one)}
                  onChange={() => toggle(one.id)}
                />
                <span>
                  {one.name ?? `Prototype ${one.id}`}
                  <small>{splittable(one) ? flagging(one) : "Not for this method"}</small>
                </span>
                <Strip patches={one.patches} />
              </label>
            ))
          }
        </Loaded>
        {candidates.hasNextPage && (
          <Button
            busy={candidates.isFetchingNextPage}
            onClick={() => void candidates.fetchNextPage()}
          >
            Show more prototypes
          </Button>
        )}
      </div>
    </>
  );
}

export const flagging = ({ inconsistency }: { inconsistency: number }) =>
  inconsistency ? `Inconsistency ${inconsistency.toFixed(2)}` : "Not flagged";
