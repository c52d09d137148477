import { Redo2, Undo2 } from "lucide-react";
import { useLocation, useNavigate } from "react-router";
import { Button } from "@/components/Button";
import { toast } from "@/components/Toasts";
import { redoTarget } from "./lineage";
import { useHistory } from "./useHistory";

const UNDONE = "yoursprotop.undone";
const REMEMBERED = 200;

const undone = () => JSON.parse(sessionStorage.getItem(UNDONE) ?? "[]") as string[];

/** Versions never change, so undo and redo only move this tab to another one. */
export function UndoRedo() {
  const { current, history } = useHistory();
  const { pathname, search } = useLocation();
  const navigate = useNavigate();
  const known = history.data ?? [];
  const parent = known.find(({ id }) => id === current?.parent);
  const child = current && redoTarget(known, current.id, undone());

  const open = (version: string) => {
    const view = pathname.split("/").slice(3);
    // The prototype on show may not exist in the other version.
    const lost = view[0] === "prototypes" || view[0] === "compare";
    const address = lost ? `/v/${version}` : ["/v", version, ...view].join("/") + search;
    void navigate(address, { preventScrollReset: !lost });
  };
  const undo = () => {
    if (!current || !parent) return;
    sessionStorage.setItem(UNDONE, JSON.stringify([...undone(), current.id].slice(-REMEMBERED)));
    toast(`Undone: ${current.summary}`);
    open(parent.id);
  };
  const redo = () => {
    if (!child) return;
    toast(`Redone: ${child.summary}`);
    open(child.id);
  };
  return (
    <div className="undo-redo">
      <Button look="icon" icon={Undo2} keys="u" disabled={!parent} onClick={undo}>
        Undo
      </Button>
      <Button look="icon" icon={Redo2} keys="Shift+U" disabled={!child} onClick={redo}>
        Redo
      </Button>
    </div>
  );
}
