import { WandSparkles } from "lucide-react";
import { useState } from "react";
import { Button } from "@/components/Button";
import { Page } from "@/components/Page";
import { Empty } from "@/components/states";
import { AutoSplitDialog } from "../edit/dialogs";
import { Choice } from "../shared/Choice";
import { SearchBox } from "../shared/SearchBox";
import { useSearchParam } from "../shared/useSearchParam";
import { GalleryList } from "./GalleryList";

const ORDERS = ["inconsistency", "importance", "class"] as const;

export function GalleriesPage() {
  const [search, setSearch] = useSearchParam("search");
  const [asked, setOrder] = useSearchParam("order");
  const order = ORDERS.find((one) => one === asked) ?? ORDERS[0];
  const [splitting, setSplitting] = useState(false);
  const actions = (
    <>
      <SearchBox label="Name or class" value={search} onChange={setSearch} />
      <Choice label="Order" keys="o" options={ORDERS} value={order} onChange={setOrder} />
      <Button icon={WandSparkles} keys="a" onClick={() => setSplitting(true)}>
        Auto-split
      </Button>
    </>
  );
  const empty = search ? (
    <Empty title="No prototype matches">
      Nothing is named “{search}” or counts for such a class.
    </Empty>
  ) : (
    <Empty title="No prototype counts for any class">Undo a removal to bring one back.</Empty>
  );
  return (
    <Page title="Galleries" actions={actions}>
      <GalleryList selection={{ order, search }} empty={empty} />
      {splitting && <AutoSplitDialog onClose={() => setSplitting(false)} />}
    </Page>
  );
}
