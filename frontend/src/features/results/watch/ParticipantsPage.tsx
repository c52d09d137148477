import { useQuery } from "@tanstack/react-query";
import { Users } from "lucide-react";
import { Empty, Loaded } from "@/components/states";
import { participantsQuery } from "../api/list-participants";
import { CohortSwitch } from "../CohortSwitch";
import { useCohort, useStudy } from "../useStudy";
import { ParticipantRow } from "./ParticipantRow";

const COLUMNS = ["Participant", "Platform’s id", "Stage", "Answers", "Splits", "Last answer"];

export function ParticipantsPage() {
  const { id } = useStudy();
  const participants = useQuery(participantsQuery(id, useCohort()));
  return (
    <>
      <CohortSwitch />
      <Loaded query={participants}>
        {(items) =>
          items.length ? (
            <div className="card study-scroll" role="region" aria-label="Participants" tabIndex={0}>
              <table>
                <thead>
                  <tr>
                    {COLUMNS.map((name) => (
                      <th key={name}>{name}</th>
                    ))}
                    <th>
                      <span className="visually-hidden">Actions</span>
                    </th>
                  </tr>
                </thead>
                <tbody>
                  {items.map((one) => (
                    <ParticipantRow key={one.id} study={id} participant={one} />
                  ))}
                </tbody>
              </table>
            </div>
          ) : (
            <Empty icon={Users} title="Nobody has joined yet">
              People appear here as they open the link.
            </Empty>
          )
        }
      </Loaded>
    </>
  );
}
