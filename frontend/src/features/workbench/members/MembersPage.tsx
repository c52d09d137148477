import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { UserPlus } from "lucide-react";
import { useState } from "react";
import type { Schemas } from "@/api/client";
import { Button } from "@/components/Button";
import { when } from "@/components/format";
import { Page } from "@/components/Page";
import { Loaded } from "@/components/states";
import { membersQuery } from "../api/list-members";
import { revokeMember } from "../api/revoke-member";
import { FormDialog } from "@/components/FormDialog";
import { useArrowKeys } from "../shared/useArrowKeys";
import { InviteDialog } from "./InviteDialog";

type Member = Schemas["Member"];

export function MembersPage() {
  const query = useQuery(membersQuery);
  const [inviting, setInviting] = useState(false);
  const [revoking, setRevoking] = useState<Member | null>(null);
  useArrowKeys();
  const invite = (
    <Button look="primary" icon={UserPlus} keys="n" onClick={() => setInviting(true)}>
      New member
    </Button>
  );
  return (
    <Page
      narrow
      title="Members"
      about="A member browses every model, has a private line of versions, and can share one."
      actions={invite}
    >
      <Loaded query={query}>
        {(members) => (
          <table>
            <thead>
              <tr>
                <th>Name</th>
                <th>Since</th>
                <th>Access</th>
              </tr>
            </thead>
            <tbody>
              {members.map((member) => (
                <tr key={member.id}>
                  <td>{member.name}</td>
                  <td className="muted">{when(member.created)}</td>
                  <td>
                    {member.role === "owner" || member.revoked ? (
                      <span className="tag">{member.revoked ? "Revoked" : "Owner"}</span>
                    ) : (
                      <Button data-cell onClick={() => setRevoking(member)}>
                        Revoke
                      </Button>
                    )}
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        )}
      </Loaded>
      {inviting && <InviteDialog onClose={() => setInviting(false)} />}
      {revoking && <RevokeDialog member={revoking} onClose={() => setRevoking(null)} />}
    </Page>
  );
}

function RevokeDialog({ member, onClose }: { member: Member; onClose: () => void }) {
  const cache = useQueryClient();
  const request = useMutation({
    mutationFn: () => revokeMember(member.id),
    onSuccess: () => cache.invalidateQueries(membersQuery).then(onClose),
  });
  return (
    <FormDialog
      title={`Revoke the token of ${member.name}?`}
      action="Revoke the token"
      danger
      request={request}
      onSubmit={() => request.mutate()}
      onClose={onClose}
    >
      <p>It stops working at once. The versions that they shared stay.</p>
    </FormDialog>
  );
}
