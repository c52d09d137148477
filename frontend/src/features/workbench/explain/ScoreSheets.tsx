import { CircleHelp } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import type { Schemas } from "@/api/client";
import { Empty } from "@/components/states";
import { placed } from "../pictures/Crop";
import { Photo } from "../pictures/Photo";
import { to, useParam } from "../shared/addresses";
import { useArrowKeys } from "../shared/useArrowKeys";
import { EvidenceRow } from "./EvidenceRow";

interface Props {
  url: string;
  name: string;
  prediction: Schemas["Prediction"];
}

/** A photo, the evidence that adds up to its class's score, and the runner-up's beside it. */
export function ScoreSheets({ url, name, prediction }: Props) {
  const version = useParam("version");
  const [pointed, setPointed] = useState<Schemas["Evidence"] | null>(null);
  useArrowKeys();
  const sheets = [
    { role: "Prediction", sheet: prediction },
    { role: "Runner-up", sheet: prediction.runner_up },
  ];
  const largest = Math.max(...sheets.map(({ sheet }) => sheet?.evidence[0]?.contribution ?? 0));
  return (
    <div className="score-sheets">
      <figure>
        <Photo url={url} alt={name}>
          {(pointed ? [pointed] : prediction.evidence)
            .map((evidence, place) => (
              <span key={evidence.prototype} className="box" style={placed(evidence.box)}>
                {!pointed && <b>{place + 1}</b>}
              </span>
            ))
            .reverse()}
        </Photo>
        <figcaption className="muted small truncate" title={name}>
          {name.split("/").at(-1)}
        </figcaption>
      </figure>
      {prediction.label === null ? (
        <div className="abstention card">
          <Empty icon={CircleHelp} title="The model abstains">
            No prototype that counts for a class shows in this photo, so the model has no evidence
            and names no class.
          </Empty>
        </div>
      ) : (
        sheets.map(({ role, sheet }) => (
          <section key={role} className="score-sheet card" aria-label={role}>
            <header>
              <span className="muted small">{role}</span>
              <span className="muted small">{sheet && "Score"}</span>
              {sheet?.label ? (
                <h2 className="truncate" title={sheet.label}>
                  <Link className="plain-link" to={to.class(version, sheet.label)}>
                    {sheet.label}
                  </Link>
                </h2>
              ) : (
                <p className="muted">No other class has any evidence.</p>
              )}
              <strong data-testid="score">{sheet?.score.toFixed(2)}</strong>
            </header>
            <ol className="plain-list">
              {sheet?.evidence.map((evidence, place) => (
                <EvidenceRow
                  key={evidence.prototype}
                  url={url}
                  evidence={evidence}
                  number={sheet === prediction ? place + 1 : undefined}
                  largest={largest}
                  onPoint={setPointed}
                />
              ))}
              {sheet && sheet.bias !== 0 && <BiasRow bias={sheet.bias} />}
            </ol>
          </section>
        ))
      )}
    </div>
  );
}

/** What a class scores whatever the photo shows. */
function BiasRow({ bias }: { bias: number }) {
  return (
    <li className="evidence">
      <div className="evidence-sum">
        <span>Class bias</span>
        <span className="muted small spacer">in every photo</span>
        <strong data-testid="contribution">
          {bias > 0 && "+"}
          {bias.toFixed(2)}
        </strong>
      </div>
    </li>
  );
}
