import { useInfiniteQuery } from "@tanstack/react-query";
import { CircleCheck, Merge } from "lucide-react";
import { useState } from "react";
import type { Schemas } from "@/api/client";
import { Button } from "@/components/Button";
import { percent } from "@/components/format";
import { Page } from "@/components/Page";
import { Empty, Loaded } from "@/components/states";
import { duplicatesQuery } from "../api/list-duplicates";
import { Gallery } from "../browse/Gallery";
import { useParam } from "../shared/addresses";
import { More } from "../shared/More";
import { useArrowKeys } from "../shared/useArrowKeys";
import { MergeDialog } from "./dialogs";

export function DuplicatesPage() {
  const version = useParam("version");
  const pairs = useInfiniteQuery(duplicatesQuery(version));
  const [selected, setSelected] = useState(0);
  const [merging, setMerging] = useState<Schemas["Prototype"][] | null>(null);
  useArrowKeys();
  return (
    <Page
      title="Duplicates"
      about="Pairs of prototypes that seem to show the same thing, likest first."
    >
      <Loaded query={pairs}>
        {(found) => (
          <>
            {!found.length && (
              <Empty icon={CircleCheck} title="No duplicates">
                No two galleries are nearly alike. You can still merge any prototypes by marking
                them in the galleries.
              </Empty>
            )}
            {found.map(({ prototypes, similarity }, place) => (
              <section
                key={prototypes.map(({ id }) => id).join()}
                className="card stack"
                onFocus={() => setSelected(place)}
              >
                <div className="row">
                  <h2 className="spacer">{percent(similarity, 0)} alike</h2>
                  <Button
                    icon={Merge}
                    keys={place === selected ? "m" : undefined}
                    onClick={() => setMerging(prototypes)}
                  >
                    Merge these two
                  </Button>
                </div>
                <div className="side-by-side">
                  {prototypes.map((prototype) => (
                    <Gallery
                      key={prototype.id}
                      version={version}
                      prototype={prototype}
                      columns={5}
                    />
                  ))}
                </div>
              </section>
            ))}
            <More query={pairs} />
          </>
        )}
      </Loaded>
      {merging && <MergeDialog prototypes={merging} onClose={() => setMerging(null)} />}
    </Page>
  );
}
