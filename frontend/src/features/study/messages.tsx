import { DoorClosed } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/Button";
import { Loading } from "@/components/states";

interface MessageProps {
  title: string;
  icon?: ReactNode;
  children: ReactNode;
}

/** A whole page that says one thing, before the study has a step to show. */
export function Message({ title, icon, children }: MessageProps) {
  return (
    <main className="study">
      <title>{title}</title>
      <div className="study-message">
        {icon}
        <h1>{title}</h1>
        {children}
      </div>
    </main>
  );
}

interface RefusedProps {
  title: string;
  retry?: () => void;
  children: string;
}

export function Refused({ title, retry, children }: RefusedProps) {
  return (
    <Message title={title} icon={<DoorClosed size={40} strokeWidth={1.5} aria-hidden />}>
      <p>{children}</p>
      {retry && (
        <Button keys="r" onClick={retry}>
          Try again
        </Button>
      )}
    </Message>
  );
}

export function Connecting({ failing }: { failing: boolean }) {
  return (
    <main className="study">
      <Loading>{failing ? "The study cannot be reached. Trying again…" : "Loading"}</Loading>
    </main>
  );
}
