import type { UseQueryResult } from "@tanstack/react-query";
import type { Schemas } from "@/api/client";
import { Button } from "@/components/Button";
import { ConceptMark, conceptName } from "@/components/ConceptMark";
import { count } from "@/components/format";
import { Notice } from "@/components/states";
import { Votes } from "../browse/Votes";
import { useParam } from "../shared/addresses";
import type { Labels } from "./draft";

interface Props {
  query: UseQueryResult<Schemas["Preview"]>;
  unsaved: boolean;
  labels: Labels;
  onSelect: (patch: Schemas["Patch"]) => void;
}

/** The galleries that splitting now would give. */
export function Preview({ query, unsaved, labels, onSelect }: Props) {
  const version = useParam("version");
  const retry = (
    <Button keys="Shift+R" onClick={() => void query.refetch()}>
      Try again
    </Button>
  );
  return (
    <section className="preview" aria-label="Preview" aria-busy={unsaved || query.isFetching}>
      {query.error && <Notice action={retry}>There is no preview. {query.error.message}</Notice>}
      {query.data?.obstacle && (
        <div className="preview-hint muted">
          <h2>The new galleries will show here</h2>
          <p role="status">
            {Object.keys(labels).length
              ? query.data.obstacle
              : "Give patches that show the same thing the same letter: at least two A and two B."}
          </p>
        </div>
      )}
      {query.data?.concepts.map(({ label, photos, classes, patches }) => (
        <article key={label} className="gallery" aria-label={conceptName(label)}>
          <header>
            <ConceptMark label={label} />
            <h3>{conceptName(label)}</h3>
            <span className="tag">would show in {count(photos, "photo")}</span>
            <Votes version={version} votes={classes} most={2} />
          </header>
          <div className="patches">
            {patches.map((patch, place) => (
              <button
                key={patch.id}
                type="button"
                className="patch"
                title="Label this patch"
                aria-label={`Label patch ${place + 1} of ${conceptName(label)}`}
                onClick={() => onSelect(patch)}
              >
                <img src={patch.url} alt="" />
              </button>
            ))}
          </div>
        </article>
      ))}
    </section>
  );
}
