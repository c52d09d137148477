import clsx from "clsx";
import type { ReactNode } from "react";

interface Props {
  title: string;
  about?: ReactNode;
  actions?: ReactNode;
  narrow?: boolean;
  children?: ReactNode;
}

export function Page({ title, about, actions, narrow, children }: Props) {
  return (
    <div className={clsx("page", narrow && "narrow")}>
      <title>{`${title} · YoursProtoP`}</title>
      <header>
        <div>
          <h1>{title}</h1>
          {about && <div className="muted">{about}</div>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </header>
      {children}
    </div>
  );
}
