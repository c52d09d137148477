import { useState } from "react";
import { Page } from "@/components/Page";
import { Loaded } from "@/components/states";
import { useArrowKeys } from "../shared/useArrowKeys";
import { asTree } from "../version/lineage";
import { useHistory } from "../version/useHistory";
import { VersionRow } from "./VersionRow";
import { VersionScores } from "./VersionScores";

export function HistoryPage() {
  const { current, history } = useHistory();
  const [chosen, setChosen] = useState<string>();
  useArrowKeys();
  return (
    <Page
      narrow
      title="History"
      about="Every change makes a version. Open an earlier one and change it to start a branch."
    >
      <VersionScores />
      <Loaded query={history}>
        {(versions) => (
          <ol className="history plain-list" aria-label="Versions">
            {current &&
              asTree(versions).map((row) => (
                <VersionRow
                  key={row.version.id}
                  {...row}
                  current={current}
                  selected={row.version.id === (chosen ?? current.id)}
                  parentIsKnown={versions.some(({ id }) => id === row.version.parent)}
                  onSelect={() => setChosen(row.version.id)}
                />
              ))}
          </ol>
        )}
      </Loaded>
    </Page>
  );
}
