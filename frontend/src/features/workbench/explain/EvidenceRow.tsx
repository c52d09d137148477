import { useQuery } from "@tanstack/react-query";
import { Link } from "react-router";
import type { Schemas } from "@/api/client";
import { percent } from "@/components/format";
import { prototypeQuery } from "../api/get-prototype";
import { Crop } from "../pictures/Crop";
import { Patches, PatchesPlaceholder } from "../pictures/Patches";
import { to, useParam } from "../shared/addresses";
import { prototypeName } from "../shared/names";

const LIKE = 4;

interface Props {
  url: string;
  evidence: Schemas["Evidence"];
  number?: number;
  /** The contribution that fills the bar. */
  largest: number;
  onPoint: (evidence: Schemas["Evidence"] | null) => void;
}

/** This part looks like those patches, and adds this much. */
export function EvidenceRow({ url, evidence, number, largest, onPoint }: Props) {
  const version = useParam("version");
  const { prototype: id, name, activation, weight, contribution } = evidence;
  const { data, error } = useQuery(prototypeQuery(version, id));
  const [point, leave] = [() => onPoint(evidence), () => onPoint(null)];
  return (
    <li
      className="evidence"
      onPointerEnter={point}
      onPointerLeave={leave}
      onFocus={point}
      onBlur={leave}
    >
      <div className="evidence-sum">
        <Link className="plain-link truncate" to={to.prototype(version, id)}>
          {prototypeName({ id, name })}
        </Link>
        <span className="muted small spacer" title="Activation times weight">
          {activation.toFixed(2)} × {weight.toFixed(2)}
        </span>
        <strong data-testid="contribution">+{contribution.toFixed(2)}</strong>
      </div>
      <div className="evidence-pictures">
        <span className="patch" role="img" aria-label="This part of the photo">
          <Crop url={url} box={evidence.box} />
          {number && <b>{number}</b>}
        </span>
        <span className="muted">looks like</span>
        {data && (
          <Patches
            version={version}
            prototype={id}
            patches={data.patches.slice(0, LIKE)}
            columns={LIKE}
          />
        )}
        {!data &&
          (error ? (
            <p className="muted small">{error.message}</p>
          ) : (
            <PatchesPlaceholder columns={LIKE} />
          ))}
      </div>
      <span className="evidence-bar" style={{ width: percent(contribution / largest) }} />
    </li>
  );
}
