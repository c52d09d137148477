import { MOST_PROTOTYPES } from "../api/list-candidates";
import { type Editing, Field, Setting } from "./fields";

export function Texts({ editing }: { editing: Editing }) {
  const text = (name: "consent" | "instructions", label: string, hint: string) => (
    <Field label={label} hint={`Plain text, with a blank line between paragraphs. ${hint}`}>
      {(control) => (
        <textarea
          {...control}
          rows={10}
          required
          value={editing.draft[name]}
          onChange={({ target }) => editing.change({ [name]: target.value })}
        />
      )}
    </Field>
  );
  return (
    <>
      <Setting editing={editing} name="title" label="Title" required />
      {text("consent", "Consent", "Add your institution, a contact and your ethics approval.")}
      {text("instructions", "Instructions", "A drawn example follows it.")}
    </>
  );
}

export function Validity({ editing }: { editing: Editing }) {
  return (
    <div className="study-fields">
      <Field label="Attention checks" hint="Missing two ends a person’s study. The paper had none.">
        {(control) => (
          <select
            {...control}
            value={editing.draft.attention_checks}
            onChange={({ target }) => editing.change({ attention_checks: Number(target.value) })}
          >
            {[0, 2, 3, 4, 5].map((checks) => (
              <option key={checks} value={checks}>
                {checks || "None"}
              </option>
            ))}
          </select>
        )}
      </Field>
      <Setting
        editing={editing}
        name="controls"
        label="Control splits for each person"
        hint="Made from shuffled labels and shown blind, to tell a real gain from a wish to please."
        type="number"
        min={0}
        max={MOST_PROTOTYPES}
        required
      />
      <Setting
        editing={editing}
        name="abandon_minutes"
        label="Minutes until a place is freed"
        hint="After this long with no answer, it returns to the cap."
        type="number"
        min={0}
        step="any"
        required
      />
    </div>
  );
}

export function Platform({ editing }: { editing: Editing }) {
  const query = "Its name in the link’s query.";
  return (
    <>
      <div className="study-fields">
        <Setting
          editing={editing}
          name="id_parameter"
          label="Participant’s id"
          hint={query}
          required
        />
        <Setting
          editing={editing}
          name="session_parameter"
          label="Session’s id"
          hint={query}
          required
        />
        <Setting
          editing={editing}
          name="declined_code"
          label="Code for declining"
          placeholder="None"
        />
        <Setting
          editing={editing}
          name="failed_code"
          label="Code for failed checks"
          placeholder="None"
        />
      </div>
      <Setting
        editing={editing}
        name="return_url"
        label="Return link"
        hint="The code takes the place of {code}. With no link, people see only the code."
      />
    </>
  );
}
