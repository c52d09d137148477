import "./study.css";
import { useQuery } from "@tanstack/react-query";
import { useLocation, useParams } from "react-router";
import { invitationQuery } from "./api/get-invitation";
import { Entrance } from "./Entrance";
import { Connecting, Refused } from "./messages";
import { Participation } from "./Participation";
import { seatOf } from "./seat";

export function StudyPage() {
  const study = useParams().study!;
  const { hash, search } = useLocation();
  // It stays in the address: without it, reloading a preview would join as a real participant.
  const token = new URLSearchParams(hash.slice(1)).get("participant");
  return token ? (
    <Participation key={token} token={token} />
  ) : (
    <Invited key={study + search} study={study} search={search} />
  );
}

function Invited({ study, search }: { study: string; search: string }) {
  const { data, error, failureCount } = useQuery(invitationQuery(study));
  if (error) {
    return (
      <Refused title="There is no study at this address">
        Check that you have the whole link. If you do, the researcher has removed the study.
      </Refused>
    );
  }
  if (!data) return <Connecting failing={failureCount > 0} />;
  const seat = seatOf(study, data, new URLSearchParams(search));
  return <Entrance address={study + search} invitation={data} seat={seat} />;
}
