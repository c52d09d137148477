import { useInfiniteQuery, useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { ImagePlus, Trash2 } from "lucide-react";
import { useState } from "react";
import { useNavigate } from "react-router";
import type { Schemas } from "@/api/client";
import { useIsOwner } from "@/api/get-me";
import { versionsQuery } from "@/api/list-versions";
import { Button } from "@/components/Button";
import { count, when } from "@/components/format";
import { Page } from "@/components/Page";
import { Loaded } from "@/components/states";
import { toast } from "@/components/Toasts";
import { deleteModel } from "../api/delete-model";
import { modelQuery } from "../api/get-model";
import { skippedQuery } from "../api/list-skipped";
import { to, useParam } from "../shared/addresses";
import { ButtonLink } from "@/components/ButtonLink";
import { FormDialog } from "@/components/FormDialog";
import { More } from "../shared/More";
import { LAST_VERSION } from "../version/Home";
import { FitDialog } from "./FitDialog";
import { Cover, describe } from "./ModelCard";

type Model = Schemas["Model"];

export function ModelPage() {
  const id = useParam("model");
  const query = useQuery(modelQuery(id));
  const versions = useQuery(versionsQuery(id)).data;
  const isOwner = useIsOwner();
  const [asking, setAsking] = useState<"photos" | "delete" | null>(null);
  const close = () => setAsking(null);
  const actions = (
    <>
      {isOwner && (
        <>
          <Button icon={Trash2} keys="x" onClick={() => setAsking("delete")}>
            Delete
          </Button>
          <Button icon={ImagePlus} keys="a" onClick={() => setAsking("photos")}>
            Add photos
          </Button>
        </>
      )}
      <ButtonLink look="primary" keys="g" to={to.latest(id)}>
        Open the galleries
      </ButtonLink>
    </>
  );
  return (
    <Loaded query={query}>
      {(model) => (
        <Page
          narrow
          title={model.name}
          about={`${describe(model)} · ${when(model.created)}`}
          actions={actions}
        >
          <Cover model={model} photos={6} />
          <Skipped model={model} />
          {asking === "photos" && versions && <FitDialog versions={versions} onClose={close} />}
          {asking === "delete" && <DeleteDialog model={model} onClose={close} />}
        </Page>
      )}
    </Loaded>
  );
}

function Skipped({ model }: { model: Model }) {
  const query = useInfiniteQuery(skippedQuery(model.id));
  if (!model.skipped_photos)
    return <p className="muted">The fit used every photo; none was skipped.</p>;
  return (
    <section className="stack">
      <h2>{count(model.skipped_photos, "file")} skipped</h2>
      <Loaded query={query}>
        {(skipped) => (
          <table className="skipped">
            <thead>
              <tr>
                <th>File</th>
                <th>Why</th>
              </tr>
            </thead>
            <tbody>
              {skipped.map(({ photo, reason }, place) => (
                <tr key={place}>
                  <td>{photo}</td>
                  <td className="muted">{reason}</td>
                </tr>
              ))}
            </tbody>
          </table>
        )}
      </Loaded>
      <More query={query} />
    </section>
  );
}

function DeleteDialog({ model, onClose }: { model: Model; onClose: () => void }) {
  const cache = useQueryClient();
  const navigate = useNavigate();
  const request = useMutation({
    mutationFn: () => deleteModel(model.id),
    onSuccess: async () => {
      sessionStorage.removeItem(LAST_VERSION);
      cache.removeQueries({ queryKey: ["models"] });
      toast(`Deleted ${model.name}`);
      await navigate("/models");
      cache.removeQueries({ queryKey: ["version"], type: "inactive" });
    },
  });
  return (
    <FormDialog
      title={`Delete ${model.name}?`}
      action="Delete for good"
      danger
      request={request}
      onSubmit={() => request.mutate()}
      onClose={onClose}
    >
      <p>
        Its photos go with it, and so do every member’s versions and labels. This cannot be undone.
      </p>
      <label className="row">
        <input type="checkbox" required data-autofocus /> I understand
      </label>
    </FormDialog>
  );
}
