import { Pencil, Split, Trash2 } from "lucide-react";
import { useState } from "react";
import type { Schemas } from "@/api/client";
import { Button } from "@/components/Button";
import { to, useParam } from "../shared/addresses";
import { ButtonLink } from "@/components/ButtonLink";
import { NameDialog, RemoveDialog } from "./dialogs";

interface Props {
  prototype: Schemas["Prototype"];
  /** Whether the keys act on this prototype. */
  keyed: boolean;
  quiet?: boolean;
}

export function PrototypeActions({ prototype, keyed, quiet }: Props) {
  const version = useParam("version");
  const [asking, setAsking] = useState<"name" | "remove" | null>(null);
  const close = () => setAsking(null);
  const look = quiet ? "quiet" : undefined;
  const key = (keys: string) => (keyed ? keys : undefined);
  return (
    <>
      <Button look={look} icon={Pencil} keys={key("n")} onClick={() => setAsking("name")}>
        Name
      </Button>
      <Button look={look} icon={Trash2} keys={key("x")} onClick={() => setAsking("remove")}>
        Remove
      </Button>
      {prototype.methods.length > 0 && (
        <ButtonLink
          look={look ?? "primary"}
          icon={Split}
          keys={key("s")}
          to={to.split(version, prototype.id)}
        >
          Split
        </ButtonLink>
      )}
      {asking === "name" && <NameDialog prototype={prototype} onClose={close} />}
      {asking === "remove" && <RemoveDialog prototype={prototype} onClose={close} />}
    </>
  );
}
