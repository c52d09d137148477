import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { CircleCheck } from "lucide-react";
import { Link } from "react-router";
import { count, percent } from "@/components/format";
import { Page } from "@/components/Page";
import { Empty, Loaded } from "@/components/states";
import { metricsQuery } from "../api/get-metrics";
import { mistakesQuery } from "../api/list-mistakes";
import { to, useParam } from "../shared/addresses";
import { ButtonLink } from "@/components/ButtonLink";
import { More } from "../shared/More";
import { useArrowKeys } from "../shared/useArrowKeys";
import { useSearchParam } from "../shared/useSearchParam";

export function MistakesPage() {
  const version = useParam("version");
  const truth = useSearchParam("class")[0] || undefined;
  const mistakes = useInfiniteQuery(mistakesQuery(version, truth));
  const metrics = useQuery(metricsQuery(version)).data;
  useArrowKeys();

  const accuracy = metrics?.accuracy_on_whole_photos ?? metrics?.accuracy ?? null;
  const overall =
    metrics &&
    accuracy !== null &&
    !truth &&
    ` It is right on ${percent(accuracy)} of ${count(metrics.test_photos, "whole photo")}.`;
  const everyClass = truth && (
    <ButtonLink keys="a" to={to.mistakes(version)}>
      All classes
    </ButtonLink>
  );
  const none = metrics?.test_photos === 0 ? "This model has no test photos" : "No mistakes";
  return (
    <Page
      title={truth ? `Mistakes on ${truth}` : "Mistakes"}
      about={<>The test photos that this version gets wrong.{overall}</>}
      actions={everyClass}
    >
      <Loaded query={mistakes}>
        {(found) => !found.length && <Empty icon={CircleCheck} title={none} />}
      </Loaded>
      <ul className="photo-grid">
        {mistakes.data?.map(({ id, url, truth: actual, prediction }) => (
          <li key={id}>
            <Link className="photo-card" to={to.mistake(version, id, truth)} data-cell>
              <img src={url} alt="" loading="lazy" />
              <strong className="truncate">{actual}</strong>
              <span className="muted small truncate">
                {prediction.label ? `Taken for ${prediction.label}` : "The model abstains"}
              </span>
            </Link>
          </li>
        ))}
      </ul>
      <More query={mistakes} />
    </Page>
  );
}
