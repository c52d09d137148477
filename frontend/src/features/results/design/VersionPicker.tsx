import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { modelsQuery } from "@/api/list-models";
import { versionsQuery } from "@/api/list-versions";
import { MOST_PROTOTYPES } from "../api/list-candidates";
import { type Draft, type Editing, Field, Setting } from "./fields";

const METHODS: Record<NonNullable<Draft["method"]>, string> = {
  nested: "Nested (fast)",
  paper: "The paper’s",
};

/** What is split, and how. Prototypes that were chosen for other settings are dropped. */
export function VersionPicker({
  editing,
  initialModel,
}: {
  editing: Editing;
  initialModel: string;
}) {
  const { draft } = editing;
  const change = (some: Partial<Draft>) => editing.change({ ...some, prototypes: null });
  const [model, setModel] = useState(initialModel);
  const models = useQuery(modelsQuery).data ?? [];
  const versions = useQuery(versionsQuery(model)).data ?? [];
  const chooseModel = (id: string) => {
    setModel(id);
    change({ version: models.find((one) => one.id === id)?.root_version });
  };
  return (
    <div className="study-fields">
      <Select
        label="Model"
        value={model}
        options={models.map(({ id, name }) => [id, name])}
        onChange={chooseModel}
      />
      <Select
        label="Version"
        value={draft.version}
        // A personal model goes when its participant withdraws, so no study can rest on one.
        options={versions
          .filter(({ kind }) => kind !== "personal")
          .map((one) => [one.id, one.summary])}
        onChange={(version) => change({ version })}
      />
      <Select
        label="Split method"
        value={draft.method}
        options={Object.entries(METHODS)}
        onChange={(method) => change({ method: method as Draft["method"] })}
      />
      <Setting
        editing={{ draft, change }}
        name="count"
        label="How many the detector picks"
        type="number"
        min={1}
        max={MOST_PROTOTYPES}
        required
      />
    </div>
  );
}

interface SelectProps {
  label: string;
  value?: string;
  options: [value: string, name: string][];
  onChange: (value: string) => void;
}

const Select = ({ label, value, options, onChange }: SelectProps) => (
  <Field label={label}>
    {(control) => (
      <select {...control} value={value} onChange={({ target }) => onChange(target.value)}>
        {options.map(([option, name]) => (
          <option key={option} value={option}>
            {name}
          </option>
        ))}
      </select>
    )}
  </Field>
);
