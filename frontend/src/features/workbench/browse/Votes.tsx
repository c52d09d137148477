import { Link } from "react-router";
import type { Schemas } from "@/api/client";
import { to } from "../shared/addresses";

interface Props {
  version: string;
  votes: Schemas["Vote"][];
  most?: number;
}

/** The classes that a prototype counts for, each with its weight. */
export function Votes({ version, votes, most = votes.length }: Props) {
  return (
    <span className="votes muted small">
      {!votes.length && "Counts for no class"}
      {votes.slice(0, most).map(({ name, weight }) => (
        <Link key={name} className="plain-link" to={to.class(version, name)}>
          {name} <b>{weight.toFixed(1)}</b>
        </Link>
      ))}
      {votes.length > most && `+${votes.length - most}`}
    </span>
  );
}
