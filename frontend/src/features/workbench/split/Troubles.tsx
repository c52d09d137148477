import { useStore } from "@/api/store";
import { Button } from "@/components/Button";
import { count } from "@/components/format";
import { Notice } from "@/components/states";
import type { LabelKeeper } from "./label-keeper";

/** What went wrong with the labels or the split, and what another tab did. */
export function Troubles({ keeper, error }: { keeper: LabelKeeper; error: Error | null }) {
  const { error: unsaved, clashes } = useStore(keeper.state);
  const retry = (
    <Button keys="r" onClick={() => void keeper.save()}>
      Save again
    </Button>
  );
  return (
    <>
      {unsaved && (
        <Notice action={retry}>{unsaved.message} Your labels are kept in this tab.</Notice>
      )}
      {error && <Notice>{error.message}</Notice>}
      {clashes !== null && !error && (
        <p className="notice calm" role="status">
          Labels from another tab were added to yours.
          {clashes > 0 &&
            ` On ${count(clashes, "patch", "patches")} the two differed, and the other tab’s label stays.`}
        </p>
      )}
    </>
  );
}
