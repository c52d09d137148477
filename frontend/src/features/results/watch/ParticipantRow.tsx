import { useMutation } from "@tanstack/react-query";
import { Images, Link2, UserX } from "lucide-react";
import { useState } from "react";
import type { Schemas } from "@/api/client";
import { Button } from "@/components/Button";
import { Dialog } from "@/components/Dialog";
import { when } from "@/components/format";
import { FormDialog } from "@/components/FormDialog";
import { Notice } from "@/components/states";
import { getResumeLink } from "../api/get-resume-link";
import { makePersonalModel } from "../api/make-personal-model";
import { withdrawParticipant } from "../api/withdraw-participant";
import { SimulatedTag } from "../marks";
import { useOpenInWorkbench } from "../useOpenInWorkbench";
import { useStudyChange } from "../useStudy";
import { ShareLink } from "./ShareLink";
import { STAGES } from "./stages";

interface Props {
  study: string;
  participant: Schemas["Participant"];
}

export function ParticipantRow({ study, participant }: Props) {
  const { id, cohort, external_id, status, phase, steps, splits, last_seen } = participant;
  const stage = status !== "active" ? status : phase === "finished" ? "completed" : phase;
  return (
    <tr>
      <td>
        <code title={id}>{id.slice(0, 8)}</code> {cohort === "simulated" && <SimulatedTag />}
      </td>
      <td className="study-id">{external_id}</td>
      <td>{STAGES[stage]}</td>
      <td>{steps}</td>
      <td>{splits}</td>
      <td>{when(last_seen)}</td>
      <td>
        <Actions study={study} participant={participant} />
      </td>
    </tr>
  );
}

function Actions({ study, participant: { id, splits } }: Props) {
  const [asking, setAsking] = useState(false);
  const link = useMutation({ mutationFn: () => getResumeLink(study, id) });
  const opening = useOpenInWorkbench(() => makePersonalModel(study, id));
  const withdrawing = useStudyChange(() => withdrawParticipant(study, id));
  const error = link.error ?? opening.error;
  return (
    <div className="row study-row-actions">
      <Button
        icon={Images}
        disabled={!splits}
        busy={opening.isPending}
        onClick={() => opening.mutate()}
      >
        Open their model
      </Button>
      <Button look="icon" icon={Link2} onClick={() => link.mutate()}>
        Resume link
      </Button>
      <Button look="icon" icon={UserX} onClick={() => setAsking(true)}>
        Withdraw them
      </Button>
      {error && <Notice>{error.message}</Notice>}
      {link.data && (
        <Dialog title="Resume link" onClose={link.reset}>
          <p>It opens their study where they left it, so send it to them alone.</p>
          <ShareLink path={link.data.url} label="Their link" />
        </Dialog>
      )}
      {asking && (
        <FormDialog
          title="Withdraw this participant?"
          action="Withdraw and delete"
          danger
          request={withdrawing}
          onSubmit={() => withdrawing.mutate()}
          onClose={() => setAsking(false)}
        >
          <p>Their id, answers and personal model are deleted, with any version built on it.</p>
          <p>
            They leave the payment list but keep any code they earned, so note their id first if you
            owe them. If they have consented, they cannot join again.
          </p>
        </FormDialog>
      )}
    </div>
  );
}
