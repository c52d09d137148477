import clsx from "clsx";
import { Info } from "lucide-react";
import type { ReactNode } from "react";
import type { Schemas } from "@/api/client";

export const StateTag = ({ state }: Pick<Schemas["Study"], "state">) => (
  <span className={clsx("tag", state === "open" && "accent")}>{state}</span>
);

export const SimulatedTag = () => <span className="tag simulated">simulated</span>;

/** Something worth knowing that is not a failure. */
export const Remark = ({ children }: { children: ReactNode }) => (
  <p className="study-remark">
    <Info size={16} aria-hidden />
    <span>{children}</span>
  </p>
);

export const Strip = ({ patches }: { patches: Schemas["ShownPatch"][] }) => (
  <span className="study-strip">
    {patches.map(({ id, url }) => (
      <img key={id} src={url} alt="" loading="lazy" decoding="async" />
    ))}
  </span>
);
