import type { Schemas } from "@/api/client";
import { count, percent } from "@/components/format";

/** What a change did to the accuracy, and to the prototypes that it was not aimed at. */
export function Effects({ comparison }: { comparison?: Schemas["Comparison"] }) {
  const accuracy = comparison?.accuracy;
  return (
    <dl className="stats card">
      <div>
        <dt>
          {accuracy ? `Accuracy on ${count(accuracy.photos, `${accuracy.on} photo`)}` : "Accuracy"}
        </dt>
        <dd>
          {accuracy ? <AccuracyChange {...accuracy} /> : comparison ? "No photos to score on" : "–"}
        </dd>
      </div>
      <div>
        <dt>Other galleries that changed</dt>
        <dd>{comparison?.changed_galleries ?? "–"}</dd>
      </div>
      <div>
        <dt>Other prototypes with new weights</dt>
        <dd>{comparison?.changed_weights ?? "–"}</dd>
      </div>
    </dl>
  );
}

function AccuracyChange({ before, after, photos }: Schemas["AccuracyChange"]) {
  const gained = Math.round((after - before) * photos);
  const said = `${count(Math.abs(gained), gained > 0 ? "more photo" : "fewer photo")} right`;
  return (
    <>
      {percent(before)} → {percent(after)}{" "}
      <span className="accuracy-change" data-sign={Math.sign(gained)}>
        {gained ? said : "no change"}
      </span>
    </>
  );
}
