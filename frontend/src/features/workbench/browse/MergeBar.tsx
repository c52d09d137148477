import { Merge } from "lucide-react";
import { useState } from "react";
import type { Schemas } from "@/api/client";
import { Button } from "@/components/Button";
import { count } from "@/components/format";
import { MergeDialog } from "../edit/dialogs";

export function MergeBar({
  marks,
  onClear,
}: {
  marks: Schemas["Prototype"][];
  onClear: () => void;
}) {
  const [asking, setAsking] = useState(false);
  return (
    <div className="merge-bar card row">
      <span role="status">
        {count(marks.length, "prototype")} marked{marks.length < 2 && "; mark another"}
      </span>
      <Button look="quiet" keys="Escape" onClick={onClear}>
        Clear the marks
      </Button>
      <Button
        look="primary"
        icon={Merge}
        keys="j"
        disabled={marks.length < 2}
        onClick={() => setAsking(true)}
      >
        Merge the marked
      </Button>
      {asking && <MergeDialog prototypes={marks} onClose={() => setAsking(false)} />}
    </div>
  );
}
