import { useQuery } from "@tanstack/react-query";
import { Link } from "react-router";
import type { Schemas } from "@/api/client";
import { count } from "@/components/format";
import { classesQuery } from "../api/list-classes";
import { to } from "../shared/addresses";

export const describe = (model: Schemas["Model"]) =>
  `${count(model.classes.length, "class", "classes")} · ${count(model.photos, "photo")}`;

export function Cover({ model, photos }: { model: Schemas["Model"]; photos: number }) {
  const classes = useQuery(classesQuery(model.root_version)).data ?? [];
  const stride = Math.max(1, Math.floor(classes.length / photos));
  const shown = classes.filter((_, place) => place % stride === 0).slice(0, photos);
  return (
    <span className="cover">
      {shown.map(({ name, url }) => (
        <img key={name} src={url} alt="" loading="lazy" />
      ))}
    </span>
  );
}

export function ModelCard({ model }: { model: Schemas["Model"] }) {
  return (
    <li className="model-card card">
      <Link to={to.latest(model.id)} aria-label={`Open ${model.name}`} data-cell>
        <Cover model={model} photos={3} />
      </Link>
      <div>
        <div className="spacer truncate">
          <h2 className="truncate">{model.name}</h2>
          <p className="muted small">{describe(model)}</p>
        </div>
        <Link
          className="button"
          to={to.model(model.id)}
          aria-label={`Details of ${model.name}`}
          data-cell
        >
          Details
        </Link>
      </div>
    </li>
  );
}
