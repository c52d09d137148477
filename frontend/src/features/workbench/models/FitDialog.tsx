import { useMutation } from "@tanstack/react-query";
import { useRef, useState } from "react";
import { useNavigate } from "react-router";
import type { Schemas } from "@/api/client";
import { when } from "@/components/format";
import { fitModel } from "../api/fit-model";
import { to } from "../shared/addresses";
import { FormDialog } from "@/components/FormDialog";
import { lasting, latestOf } from "../version/lineage";

interface Props {
  /** With versions, the new model takes over the prototypes of one of them. */
  versions?: Schemas["Version"][];
  onClose: () => void;
}

export function FitDialog({ versions, onClose }: Props) {
  const navigate = useNavigate();
  const [name, setName] = useState("");
  const bases = lasting(versions ?? []);
  const upload = useRef<AbortController>(null);
  const request = useMutation({
    mutationFn: (form: FormData) => {
      upload.current = new AbortController();
      const base = (form.get("base") ?? undefined) as string | undefined;
      return fitModel(name, form.get("zip") as File, base, upload.current.signal);
    },
    onSuccess: (job) => navigate(to.fit(job.id)),
  });
  const close = () => {
    upload.current?.abort();
    onClose();
  };
  return (
    <FormDialog
      title={versions ? "Add photos or classes" : "New model"}
      action={request.isPending ? "Uploading" : "Upload and fit"}
      request={request}
      onSubmit={request.mutate}
      onClose={close}
    >
      <p className="muted">
        {versions
          ? "A new model gets this one’s photos and yours. It keeps every correction, and refits the class weights. A folder with a new name becomes a new class."
          : "Zip one folder of photos for each class. Put them inside train and test folders to choose the split yourself."}
      </p>
      <label className="field">
        Zip of class folders
        <input
          name="zip"
          type="file"
          accept=".zip,application/zip"
          required
          data-autofocus
          onChange={({ target }) =>
            setName(name || (target.files?.[0]?.name.replace(/\.zip$/i, "") ?? ""))
          }
        />
      </label>
      <label className="field">
        Name of the new model
        <input
          value={name}
          required
          maxLength={100}
          onChange={({ target }) => setName(target.value)}
        />
      </label>
      {versions && (
        <label className="field">
          Keep the prototypes of
          <select name="base" defaultValue={latestOf(bases)?.id}>
            {bases.map(({ id, summary, created }) => (
              <option key={id} value={id}>
                {summary} · {when(created)}
              </option>
            ))}
          </select>
        </label>
      )}
    </FormDialog>
  );
}
