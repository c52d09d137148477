import type { ReactNode } from "react";
import { Button } from "./Button";
import { Dialog } from "./Dialog";
import { Notice } from "./states";

interface Props {
  title: string;
  /** The words on the button. */
  action: string;
  danger?: boolean;
  wide?: boolean;
  request: { isPending: boolean; error: Error | null };
  onSubmit: (form: FormData) => void;
  onClose: () => void;
  children: ReactNode;
}

/** A question whose answer is one request. If that fails, what was typed stays. */
export function FormDialog({ title, action, danger, wide, request, ...props }: Props) {
  return (
    <Dialog title={title} wide={wide} onClose={props.onClose}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          props.onSubmit(new FormData(event.currentTarget));
        }}
      >
        {props.children}
        {request.error && <Notice>{request.error.message}</Notice>}
        <footer>
          <Button look="quiet" onClick={props.onClose}>
            Cancel
          </Button>
          <Button
            look={danger ? "danger" : "primary"}
            type="submit"
            busy={request.isPending}
            data-autofocus
          >
            {action}
          </Button>
        </footer>
      </form>
    </Dialog>
  );
}
