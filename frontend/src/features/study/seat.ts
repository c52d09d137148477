import type { Schemas } from "@/api/client";
import type { Invitation } from "./api/get-invitation";
import { joinStudy } from "./api/join-study";
import { remembered } from "./remembered";

// `crypto.randomUUID` is missing on plain HTTP, as on a laboratory's own network.
const madeUp = () => [...crypto.getRandomValues(new Uint32Array(4))].join("-");

/** The place of whoever the link names. Other ids on the same browser have other places. */
export function seatOf(study: string, invitation: Invitation, query: URLSearchParams) {
  const id = query.get(invitation.id_parameter) || null;
  const session = query.get(invitation.session_parameter) || null;
  const kept = remembered<{ joining: Schemas["Joining"]; token?: string }>(study, id, session);
  return {
    anonymous: id === null,
    taken: () => kept.get() !== null,
    leave: kept.forget,
    /** The token is kept: after declining, the same ids would join as someone new. */
    async take() {
      const { joining, token } = kept.get() ?? {
        joining: {
          external_id: id ?? `anonymous-${madeUp()}`,
          external_session: session ?? madeUp(),
        },
      };
      if (token) return token;
      // Before the request, so that a lost reply cannot make a second record.
      kept.set({ joining });
      const admission = await joinStudy(study, joining);
      kept.set({ joining, token: admission.token });
      return admission.token;
    },
  };
}

export type Seat = ReturnType<typeof seatOf>;
