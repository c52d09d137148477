import { useQuery } from "@tanstack/react-query";
import { Eraser, Plus, Scan, Split, Undo2, WandSparkles } from "lucide-react";
import { useState } from "react";
import type { Schemas } from "@/api/client";
import { useStore } from "@/api/store";
import { Button } from "@/components/Button";
import { Page } from "@/components/Page";
import { type Method, previewQuery } from "../api/preview-split";
import { Choice } from "../shared/Choice";
import { prototypeName } from "../shared/names";
import { applied, type Marks } from "./draft";
import { Inspector } from "./Inspector";
import type { LabelKeeper } from "./label-keeper";
import { PatchGrid } from "./PatchGrid";
import { Preview } from "./Preview";
import { Troubles } from "./Troubles";
import { useCommit } from "./useCommit";
import { usePatchSheet } from "./usePatchSheet";

const LETTERS = [..."ABCDEFGH"];

/** The concepts in use and one more, and never fewer than three. */
function onOffer(used: string[]) {
  const last = LETTERS.findLastIndex((letter) => used.includes(letter));
  return [...LETTERS.slice(0, Math.max(3, last + 2)), "other"];
}

export function Worksheet({
  prototype,
  keeper,
}: {
  prototype: Schemas["Prototype"];
  keeper: LabelKeeper;
}) {
  const { saved, draft } = useStore(keeper.state);
  const labels = applied(saved.labels, draft);
  const unsaved = Object.keys(draft).length > 0;
  const offered = onOffer(Object.values(labels));
  const sheet = usePatchSheet(saved, labels);
  const [method, setMethod] = useState<Method>(prototype.methods[0]!);
  const [widened, setWidened] = useState(false);
  const preview = useQuery(previewQuery(saved.id, saved.revision, method));
  const { request, commit } = useCommit(keeper, method);

  const mark = (marks: Marks) => {
    if (request.isError) request.reset();
    keeper.mark(marks);
  };
  const label = (chosen: string | null) => {
    mark({ [sheet.selected.id]: chosen });
    if (chosen) sheet.advance();
  };
  const cleared = Object.fromEntries(Object.keys(labels).map((patch) => [patch, null]));
  const suggests = Object.keys(saved.suggested).length > 0;

  const actions = (
    <>
      {prototype.methods.length > 1 && (
        <Choice
          label="Method"
          keys="p"
          options={prototype.methods}
          value={method}
          onChange={setMethod}
        />
      )}
      <Button
        look={preview.data?.obstacle === null ? "primary" : undefined}
        icon={Split}
        keys="$mod+Enter"
        busy={request.isPending}
        onClick={commit}
      >
        Split
      </Button>
    </>
  );
  return (
    <div className="worksheet">
      <Page title={`Split ${prototypeName(prototype)}`} actions={actions}>
        <Troubles keeper={keeper} error={request.error ?? sheet.error} />
        <div className="worksheet-panes">
          <section className="labelling" aria-label="Patches">
            <div className="row">
              <Button
                icon={WandSparkles}
                keys="s"
                disabled={!suggests}
                title={suggests ? undefined : "The detector finds only one concept here."}
                onClick={() => mark(saved.suggested)}
              >
                Suggest
              </Button>
              <Button
                icon={Scan}
                keys="z"
                aria-pressed={widened}
                onClick={() => setWidened(!widened)}
              >
                Surroundings
              </Button>
              <Button
                icon={Plus}
                keys="m"
                disabled={sheet.exhausted}
                onClick={() => void sheet.bringMore()}
              >
                More patches
              </Button>
              <span className="spacer" />
              <Button look="icon" icon={Undo2} keys="$mod+z" onClick={keeper.undo}>
                Take back the last label
              </Button>
              <Button look="icon" icon={Eraser} keys="Shift+X" onClick={() => mark(cleared)}>
                Clear all labels
              </Button>
            </div>
            <PatchGrid
              patches={sheet.patches}
              labels={labels}
              offered={offered}
              selected={sheet.selected.id}
              widened={widened}
              onSelect={sheet.select}
              onLabel={(patch, chosen) => mark({ [patch]: chosen })}
            />
          </section>
          <Inspector
            session={saved}
            patch={sheet.selected}
            labels={labels}
            offered={offered}
            onLabel={label}
            helpful={preview.data?.most_helpful ?? null}
            onSelect={sheet.select}
          />
          <Preview query={preview} unsaved={unsaved} labels={labels} onSelect={sheet.select} />
        </div>
      </Page>
    </div>
  );
}
