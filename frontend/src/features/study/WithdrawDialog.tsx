import { useMutation } from "@tanstack/react-query";
import { Button } from "@/components/Button";
import { Dialog } from "@/components/Dialog";
import { Notice } from "@/components/states";
import type { Step } from "./api/get-step";
import { withdraw } from "./api/withdraw";

interface Props {
  token: string;
  /** Whether they have already earned a code. */
  hasCode: boolean;
  onWithdrawn: (farewell: Step) => Promise<void>;
  onClose: () => void;
}

export function WithdrawDialog({ token, hasCode, onWithdrawn, onClose }: Props) {
  const leaving = useMutation({
    mutationFn: () => withdraw(token),
    onSuccess: (farewell) => onWithdrawn(farewell).then(onClose),
  });
  return (
    <Dialog title="Withdraw from the study?" onClose={onClose}>
      <p>All your answers will be deleted for good, and you cannot join this study again.</p>
      <p>
        {hasCode
          ? "You keep your code, but you will leave the researcher’s payment list. Contact them if your payment does not arrive."
          : "You will have no completion code, and will leave the researcher’s payment list."}
      </p>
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
