import { useMutation, useQuery } from "@tanstack/react-query";
import { Ban, CircleAlert } from "lucide-react";
import { Link, Navigate } from "react-router";
import { Button } from "@/components/Button";
import { Page } from "@/components/Page";
import { Empty, Loaded, Notice } from "@/components/states";
import { cancelJob } from "../api/cancel-job";
import { getJob, isUnfinished, POLL_MS } from "@/api/get-job";
import { to, useParam } from "../shared/addresses";
import { FitProgress } from "./FitProgress";

/** Follows a fit, and leads on to its model. */
export function FitPage() {
  const id = useParam("job");
  const query = useQuery({
    queryKey: ["job", id],
    queryFn: () => getJob(id),
    refetchInterval: ({ state }) => (state.data && isUnfinished(state.data) ? POLL_MS : false),
  });
  const cancel = useMutation({ mutationFn: () => cancelJob(id), onSuccess: () => query.refetch() });
  const error = cancel.error ?? query.error;
  return (
    <Loaded query={query}>
      {(job) => {
        if (job.result && "model" in job.result)
          return <Navigate replace to={to.model(job.result.model)} />;
        const failed = job.state === "failed";
        return (
          <Page narrow title={`Fitting ${job.title}`}>
            {error && <Notice>{error.message}</Notice>}
            {isUnfinished(job) ? (
              <div className="card stack">
                <FitProgress job={job} />
                <div className="row">
                  <p className="muted spacer">The fit goes on if you leave this page.</p>
                  <Button keys="x" busy={cancel.isPending} onClick={() => cancel.mutate()}>
                    Cancel the fit
                  </Button>
                </div>
              </div>
            ) : (
              <div className="card" role="alert">
                <Empty
                  icon={failed ? CircleAlert : Ban}
                  title={failed ? "The fit failed" : "The fit was cancelled"}
                >
                  <p>{job.error ?? "No model was made."}</p>
                  <Link to="/models">Back to the models</Link>
                </Empty>
              </div>
            )}
          </Page>
        );
      }}
    </Loaded>
  );
}
