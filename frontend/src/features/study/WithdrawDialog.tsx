import { useMutation } from "@tanstack/react-query";
import { Button } from "@/components/Button";
import { Dialog } from "@/components/Dialog";
import { Notice } from "@/components/states";
import type { Step } from "./api/get-step";
import { withdraw } from "./api/withdraw";

interface Props {
  token: string;
  onWithdrawn: (farewell: Step) => Promise<void>;
  onClose: () => void;
}

export function WithdrawDialog({ token, onWithdrawn, onClose }: Props) {
  const leaving = useMutation({
    mutationFn: () => withdraw(token),
    onSuccess: (farewell) => onWithdrawn(farewell).then(onClose),
  });
  return (
    <Dialog title="Withdraw from the study?" onClose={onClose}>
      <p>All your answers will be deleted for good, and you will have no completion code.</p>
      {leaving.error && <Notice>That did not go through. Please try again.</Notice>}
      <footer>
        <Button onClick={onClose} data-autofocus>
          Stay in the study
        </Button>
        <Button look="danger" busy={leaving.isPending} onClick={() => leaving.mutate()}>
          Withdraw and delete
        </Button>
      </footer>
    </Dialog>
  );
}
