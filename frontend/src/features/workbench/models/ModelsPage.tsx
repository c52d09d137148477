import { useQuery } from "@tanstack/react-query";
import { FolderUp, Plus } from "lucide-react";
import { useEffect, useState } from "react";
import { Link } from "react-router";
import { useIsOwner } from "@/api/get-me";
import { modelsQuery } from "@/api/list-models";
import { Button } from "@/components/Button";
import { Page } from "@/components/Page";
import { Empty, Loaded } from "@/components/states";
import { isUnfinished } from "@/api/get-job";
import { fitsQuery } from "../api/list-fits";
import { to } from "../shared/addresses";
import { useArrowKeys } from "../shared/useArrowKeys";
import { FitDialog } from "./FitDialog";
import { FitProgress } from "./FitProgress";
import { ModelCard } from "./ModelCard";

export function ModelsPage() {
  const isOwner = useIsOwner();
  const models = useQuery(modelsQuery);
  const fits = useQuery(fitsQuery).data?.items ?? [];
  const [asking, setAsking] = useState(false);
  useArrowKeys();

  const running = fits.filter(isUnfinished);
  const { refetch } = models;
  useEffect(() => void refetch({ cancelRefetch: false }), [running.length, refetch]);
  const lastFailed = fits[0]?.state === "failed" ? fits.slice(0, 1) : [];

  const add = isOwner && (
    <Button look="primary" icon={Plus} keys="n" onClick={() => setAsking(true)}>
      New model
    </Button>
  );
  return (
    <Page title="Models" actions={add}>
      {[...running, ...lastFailed].map((job) => (
        <Link key={job.id} className="fit-link card stack" to={to.fit(job.id)} data-cell>
          <h2>{job.title}</h2>
          {isUnfinished(job) ? <FitProgress job={job} /> : <p>The fit failed. {job.error}</p>}
        </Link>
      ))}
      <Loaded query={models}>
        {(found) =>
          !found.length &&
          !running.length && (
            <Empty icon={FolderUp} title="No models yet">
              {isOwner
                ? "Choose New model, and upload a zip with one folder of photos for each class."
                : "The workspace’s owner can fit one."}
            </Empty>
          )
        }
      </Loaded>
      <ul className="model-grid plain-list">
        {models.data?.map((model) => (
          <ModelCard key={model.id} model={model} />
        ))}
      </ul>
      {asking && <FitDialog onClose={() => setAsking(false)} />}
    </Page>
  );
}
