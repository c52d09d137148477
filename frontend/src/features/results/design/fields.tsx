import { type ComponentProps, type ReactNode, useId } from "react";
import type { Schemas } from "@/api/client";

export type Draft = Schemas["NewStudy"];

export interface Editing {
  draft: Draft;
  change: (some: Partial<Draft>) => void;
}

interface FieldProps {
  label: string;
  hint?: string;
  children: (control: { id: string; "aria-describedby"?: string }) => ReactNode;
}

export function Field({ label, hint, children }: FieldProps) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children({ id, "aria-describedby": hint && `${id}-hint` })}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

interface SettingProps extends Omit<ComponentProps<"input">, "name">, Omit<FieldProps, "children"> {
  editing: Editing;
  name: Exclude<keyof Draft, "prototypes">;
}

/** One line of the draft. Left empty, it is null. */
export function Setting({ editing, name, label, hint, ...input }: SettingProps) {
  return (
    <Field label={label} hint={hint}>
      {(control) => (
        <input
          {...control}
          {...input}
          autoComplete="off"
          value={editing.draft[name] ?? ""}
          onChange={({ target: { value, type } }) =>
            editing.change({ [name]: value && type === "number" ? Number(value) : value || null })
          }
        />
      )}
    </Field>
  );
}

interface SectionProps {
  title: string;
  disabled?: boolean;
  children: ReactNode;
}

export const Section = ({ title, disabled, children }: SectionProps) => (
  <fieldset className="card" disabled={disabled}>
    <legend>
      <h2>{title}</h2>
    </legend>
    {children}
  </fieldset>
);
