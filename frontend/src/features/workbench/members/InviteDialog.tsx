import { useMutation, useQueryClient } from "@tanstack/react-query";
import { Copy } from "lucide-react";
import { Button } from "@/components/Button";
import { Dialog } from "@/components/Dialog";
import { Notice } from "@/components/states";
import { addMember } from "../api/add-member";
import { membersQuery } from "../api/list-members";
import { FormDialog } from "@/components/FormDialog";

export function InviteDialog({ onClose }: { onClose: () => void }) {
  const cache = useQueryClient();
  const request = useMutation({
    mutationFn: addMember,
    onSuccess: () => cache.invalidateQueries(membersQuery),
  });
  const copy = useMutation({ mutationFn: (link: string) => navigator.clipboard.writeText(link) });

  if (request.data) {
    const link = `${location.origin}/#token=${encodeURIComponent(request.data.token)}`;
    return (
      <Dialog title={`Send this link to ${request.data.name}`} onClose={onClose}>
        <p className="muted">It logs them in, and it is shown only this once.</p>
        <input
          aria-label="Login link"
          value={link}
          readOnly
          onFocus={(event) => event.target.select()}
        />
        {copy.isError && (
          <Notice>The browser did not allow copying. Select the link and copy it.</Notice>
        )}
        <footer>
          <Button
            look="primary"
            icon={Copy}
            keys="c"
            data-autofocus
            onClick={() => copy.mutate(link)}
          >
            {copy.isSuccess ? "Copied" : "Copy the link"}
          </Button>
        </footer>
      </Dialog>
    );
  }
  return (
    <FormDialog
      title="New member"
      action="Issue a token"
      request={request}
      onSubmit={(form) => request.mutate(form.get("name") as string)}
      onClose={onClose}
    >
      <label className="field">
        Name
        <input name="name" required maxLength={100} autoComplete="off" data-autofocus />
      </label>
    </FormDialog>
  );
}
