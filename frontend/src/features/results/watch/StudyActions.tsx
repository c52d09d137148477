import { useMutation, useQueryClient } from "@tanstack/react-query";
import { Eye, Pause, Play, Square, Trash2 } from "lucide-react";
import { useState } from "react";
import { useNavigate } from "react-router";
import type { Schemas } from "@/api/client";
import { Button } from "@/components/Button";
import { count } from "@/components/format";
import { FormDialog } from "@/components/FormDialog";
import { Notice } from "@/components/states";
import { deleteStudy } from "../api/delete-study";
import { STUDIES } from "../api/keys";
import { previewStudy } from "../api/preview-study";
import { updateStudy } from "../api/update-study";
import { useStudyChange } from "../useStudy";

export function StudyActions({ study }: { study: Schemas["Study"] }) {
  const navigate = useNavigate();
  const cache = useQueryClient();
  const [asking, setAsking] = useState<"close" | "delete" | null>(null);
  const dismiss = () => setAsking(null);
  const moving = useStudyChange(
    (state: Schemas["Study"]["state"]) => updateStudy(study.id, { state }),
    dismiss,
  );
  const previewing = useMutation({
    mutationFn: () => previewStudy(study.id),
    // A browser may block a tab that opens only after a request.
    onSuccess: ({ url }) => open(url) ?? location.assign(url),
  });
  const deleting = useMutation({
    mutationFn: () => deleteStudy(study.id),
    onSuccess: async () => {
      await navigate("/studies");
      await cache.resetQueries({ queryKey: STUDIES, exact: true });
    },
  });
  const { introduction, labelling, comparing, joined } = study.people;
  const active = introduction + labelling + comparing;
  const [isOpen, isClosed] = [study.state === "open", study.state === "closed"];
  const error = previewing.error ?? (asking ? null : moving.error);

  return (
    <>
      {error && <Notice>{error.message}</Notice>}
      <Button icon={Eye} keys="v" disabled={isClosed} onClick={() => previewing.mutate()}>
        Preview
      </Button>
      <Button
        icon={isOpen ? Pause : Play}
        keys="Shift+O"
        onClick={() => moving.mutate(isOpen ? "paused" : "open")}
      >
        {isOpen ? "Pause" : "Reopen"}
      </Button>
      <Button icon={Square} keys="Shift+C" disabled={isClosed} onClick={() => setAsking("close")}>
        Close
      </Button>
      <Button look="icon" icon={Trash2} keys="Shift+Delete" onClick={() => setAsking("delete")}>
        Delete the study
      </Button>
      {asking === "close" && (
        <FormDialog
          title="Close the study?"
          action="Close the study"
          danger={active > 0}
          request={moving}
          onSubmit={() => moving.mutate("closed")}
          onClose={dismiss}
        >
          <p>
            It will take no more answers until you reopen it.{" "}
            {active > 0 &&
              `${count(active, "person is", "people are")} still answering, and would get no code. Pause instead to let them finish.`}
          </p>
        </FormDialog>
      )}
      {asking === "delete" && (
        <FormDialog
          title="Delete the study?"
          action="Delete for good"
          danger
          request={deleting}
          onSubmit={() => deleting.mutate()}
          onClose={dismiss}
        >
          <p>
            This deletes the answers and personal models of {count(joined, "person", "people")}. A
            consensus version stays.
          </p>
          {joined > 0 && (
            <label className="row">
              <input type="checkbox" required />I have downloaded all that I need.
            </label>
          )}
        </FormDialog>
      )}
    </>
  );
}
