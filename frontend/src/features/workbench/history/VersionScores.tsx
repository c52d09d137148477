import { useQuery } from "@tanstack/react-query";
import { percent } from "@/components/format";
import { Notice } from "@/components/states";
import { metricsQuery } from "../api/get-metrics";
import { useParam } from "../shared/addresses";

export function VersionScores() {
  const { data, error } = useQuery(metricsQuery(useParam("version")));
  if (error) return <Notice>{error.message}</Notice>;
  const scores = {
    "Test accuracy": data?.accuracy == null ? "–" : percent(data.accuracy),
    Prototypes: data?.prototypes ?? "–",
    "Per class": data?.prototypes_per_class.toFixed(1) ?? "–",
    ...(data?.purity == null ? {} : { Purity: data.purity.toFixed(3) }),
  };
  return (
    <section className="card" aria-label="The open version’s scores">
      <dl className="stats">
        {Object.entries(scores).map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}
