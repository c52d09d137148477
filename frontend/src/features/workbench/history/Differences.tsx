import { Equal } from "lucide-react";
import { useState } from "react";
import { useSearchParams } from "react-router";
import type { Schemas } from "@/api/client";
import { Button } from "@/components/Button";
import { ConceptMark } from "@/components/ConceptMark";
import { Empty } from "@/components/states";
import { Gallery } from "../browse/Gallery";

const AT_A_TIME = 12;

interface Props {
  comparison: Schemas["Comparison"];
  before: string;
  after: string;
}

/** The prototypes that only one of the two versions has, or that it names otherwise. */
export function Differences({ comparison, before, after }: Props) {
  const [most, setMost] = useState(AT_A_TIME);
  // After a split, the address says which label became which prototype.
  const labels = [...useSearchParams()[0]].filter(([label]) => /^([A-Z]|other)$/.test(label));
  const { only_before, only_after, renamed } = comparison;
  const sides = [
    {
      side: "Before",
      version: before,
      prototypes: [...renamed.map((one) => ({ ...one.after, name: one.before })), ...only_before],
    },
    {
      side: "After",
      version: after,
      prototypes: [...renamed.map((one) => one.after), ...only_after],
    },
  ];
  const longest = Math.max(...sides.map(({ prototypes }) => prototypes.length));
  if (!longest) return <Empty icon={Equal} title="Both versions have the same prototypes" />;
  return (
    <>
      <div className="side-by-side differences">
        {sides.map(({ side, version, prototypes }) => (
          <section key={side} className="stack" aria-label={side}>
            {!prototypes.length && (
              <p className="nothing muted">No prototype is in this version alone.</p>
            )}
            {prototypes.slice(0, most).map((prototype) => {
              const label = labels.find(([, id]) => id === prototype.id)?.[0];
              return (
                <Gallery
                  key={prototype.id}
                  version={version}
                  prototype={prototype}
                  columns={5}
                  before={label && <ConceptMark label={label} />}
                />
              );
            })}
          </section>
        ))}
      </div>
      {longest > most && (
        <div className="more">
          <Button keys="." onClick={() => setMost(most + AT_A_TIME)}>
            Show more
          </Button>
        </div>
      )}
    </>
  );
}
