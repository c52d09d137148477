import { useQuery } from "@tanstack/react-query";
import { useRef } from "react";
import { useNavigate } from "react-router";
import type { Schemas } from "@/api/client";
import { when } from "@/components/format";
import { Page } from "@/components/Page";
import { useShortcut } from "@/components/shortcuts/useShortcut";
import { Loaded } from "@/components/states";
import { comparisonQuery } from "../api/compare-versions";
import { to, useParam } from "../shared/addresses";
import { ButtonLink } from "@/components/ButtonLink";
import { useArrowKeys } from "../shared/useArrowKeys";
import { useHistory } from "../version/useHistory";
import { Differences } from "./Differences";
import { Effects } from "./Effects";

export function ComparisonPage() {
  const [after, before] = [useParam("version"), useParam("before")];
  const query = useQuery(comparisonQuery(after, before));
  const versions = useHistory().history.data ?? [];
  const navigate = useNavigate();
  useArrowKeys();
  const onward = (
    <ButtonLink look="primary" keys="g" to={to.galleries(after)}>
      Go on to the galleries
    </ButtonLink>
  );
  return (
    <Page title="Before and after" actions={onward}>
      <Effects comparison={query.data} />
      <div className="side-by-side">
        <VersionPicker
          label="Before"
          keys="b"
          versions={versions}
          value={before}
          onPick={(id) => navigate(to.comparison(after, id))}
        />
        <VersionPicker
          label="After"
          keys="a"
          versions={versions}
          value={after}
          onPick={(id) => navigate(to.comparison(id, before))}
        />
      </div>
      <Loaded query={query}>
        {(comparison) => (
          <Differences key={after + before} comparison={comparison} before={before} after={after} />
        )}
      </Loaded>
    </Page>
  );
}

interface PickerProps {
  label: string;
  keys: string;
  versions: Schemas["Version"][];
  value: string;
  onPick: (version: string) => unknown;
}

function VersionPicker({ label, keys, versions, value, onPick }: PickerProps) {
  const select = useRef<HTMLSelectElement>(null);
  useShortcut(keys, `Choose the version ${label.toLowerCase()}`, () => select.current?.focus());
  return (
    <div className="version-picker">
      <h2>{label}</h2>
      <select
        ref={select}
        aria-label={label}
        value={value}
        onChange={(event) => onPick(event.target.value)}
      >
        {versions.map(({ id, summary, created }) => (
          <option key={id} value={id}>
            {summary} · {when(created)}
          </option>
        ))}
      </select>
    </div>
  );
}
