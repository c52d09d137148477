import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useStore } from "@/api/store";
import { token } from "@/api/token";
import { Button } from "@/components/Button";
import type { Invitation } from "./api/get-invitation";
import { persistently } from "./api/transient";
import { Connecting, Message, Refused } from "./messages";
import { Participation } from "./Participation";
import type { Seat } from "./seat";

interface Props {
  address: string;
  invitation: Invitation;
  seat: Seat;
}

/** Joins, or says why not. Someone who has started gets in even while the study is paused. */
export function Entrance({ address, invitation, seat }: Props) {
  // A bare link waits for a press, so that a glance at it takes no place and freezes nothing.
  const [willing, setWilling] = useState(
    () => !seat.anonymous || seat.taken() || invitation.state !== "open",
  );
  const admission = useQuery({
    ...persistently,
    queryKey: ["admission", address],
    queryFn: () => seat.take(),
    enabled: willing,
    staleTime: Infinity,
    refetchOnWindowFocus: false,
  });
  const handOver = () => {
    seat.leave();
    location.reload();
  };

  if (!willing) return <Welcome title={invitation.title} onStart={() => setWilling(true)} />;
  if (admission.data) {
    return <Participation token={admission.data} onHandOver={seat.anonymous ? handOver : null} />;
  }
  if (!admission.error) return <Connecting failing={admission.failureCount > 0} />;
  return (
    <Refused title="You cannot join right now" retry={() => location.reload()}>
      {`${admission.error.message} If a platform sent you here and you cannot take part, please return your submission there.`}
    </Refused>
  );
}

function Welcome({ title, onStart }: { title: string; onStart: () => void }) {
  const loggedIn = useStore(token) !== null;
  return (
    <Message title={title}>
      <p>You are invited to take part in a study. The next page says what it involves.</p>
      {loggedIn && (
        <p className="aside">
          You are logged in to this server. Starting here counts as a real participant and freezes
          the study. To try it out, use Preview on the study’s page.
        </p>
      )}
      <Button look="primary" keys="Enter" onClick={onStart}>
        Start
      </Button>
    </Message>
  );
}
