import clsx from "clsx";
import { X } from "lucide-react";
import { type ReactNode, useId, useLayoutEffect, useRef } from "react";
import { Button } from "./Button";
import { ShortcutLayer } from "./shortcuts/useShortcut";

interface Props {
  title: string;
  wide?: boolean;
  onClose: () => void;
  children: ReactNode;
}

/** A modal, open while it is rendered. The focus starts on `[data-autofocus]`, if there is one. */
export function Dialog({ title, wide, onClose, children }: Props) {
  const ref = useRef<HTMLDialogElement>(null);
  const heading = useId();
  useLayoutEffect(() => {
    const dialog = ref.current!;
    dialog.showModal();
    dialog.querySelector<HTMLElement>("[data-autofocus]")?.focus();
    // Closing before it leaves the page gives the focus back to where it was.
    return () => dialog.close();
  }, []);
  return (
    <dialog
      ref={ref}
      className={clsx(wide && "wide")}
      aria-labelledby={heading}
      onCancel={(event) => {
        // A dismissed file chooser sends "cancel" too.
        if (event.target !== ref.current) return;
        event.preventDefault();
        onClose();
      }}
      onMouseDown={(event) => event.target === ref.current && onClose()}
    >
      <ShortcutLayer value={ref}>
        <div className="stack">
          <header className="row">
            <h2 id={heading} className="spacer">
              {title}
            </h2>
            <Button look="icon" icon={X} onClick={onClose}>
              Close
            </Button>
          </header>
          {children}
        </div>
      </ShortcutLayer>
    </dialog>
  );
}
