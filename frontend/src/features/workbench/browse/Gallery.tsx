import type { ReactNode } from "react";
import { Link } from "react-router";
import type { Schemas } from "@/api/client";
import { Patches } from "../pictures/Patches";
import { to } from "../shared/addresses";
import { prototypeName } from "../shared/names";
import { Votes } from "./Votes";

// Below this, a flagged gallery mostly shows one part from different sides.
const MIXED = 0.2;

interface Props {
  version: string;
  prototype: Schemas["Prototype"];
  columns?: number;
  blank?: boolean;
  before?: ReactNode;
  after?: ReactNode;
}

/** A prototype's name, its classes and its ten strongest patches. */
export function Gallery({ version, prototype, columns, blank, before, after }: Props) {
  const name = prototypeName(prototype);
  return (
    <article className="gallery" aria-label={name}>
      <header>
        {before}
        <h3 className="truncate">
          <Link className="plain-link" to={to.prototype(version, prototype.id)}>
            {name}
          </Link>
        </h3>
        {prototype.inconsistency > 0 && (
          <span
            className={prototype.inconsistency < MIXED ? "tag" : "tag accent"}
            title="The detector suspects two concepts here. The higher, the more a split may help."
          >
            {prototype.inconsistency < MIXED ? "Varied" : "Mixed"}{" "}
            {prototype.inconsistency.toFixed(2)}
          </span>
        )}
        <Votes version={version} votes={prototype.classes} most={3} />
        {after}
      </header>
      <Patches
        version={version}
        prototype={prototype.id}
        patches={prototype.patches}
        columns={columns}
        blank={blank}
      />
    </article>
  );
}
