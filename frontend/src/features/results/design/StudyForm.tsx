import { useState } from "react";
import { Button } from "@/components/Button";
import { Notice } from "@/components/states";
import { type Draft, type Editing, Section, Setting } from "./fields";
import { PrototypePicker } from "./PrototypePicker";
import { Platform, Texts, Validity } from "./sections";
import { VersionPicker } from "./VersionPicker";

interface Props {
  model: string;
  initial: Draft;
  frozen?: boolean;
  action: string;
  request: { mutate: (draft: Draft) => void; isPending: boolean; error: Error | null };
}

export function StudyForm({ model, initial, frozen, action, request }: Props) {
  const [draft, setDraft] = useState(initial);
  const editing: Editing = { draft, change: (some) => setDraft({ ...draft, ...some }) };
  return (
    <form
      className="study-form"
      onSubmit={(event) => {
        event.preventDefault();
        request.mutate(draft);
      }}
    >
      <Section title="The study">
        <div className="study-fields">
          <Setting
            editing={editing}
            name="name"
            label="Name"
            hint="Participants do not see it."
            required
          />
          <Setting
            editing={editing}
            name="completion_code"
            label="Completion code"
            hint="The one that your platform gave you."
            required
            disabled={frozen}
          />
          <Setting
            editing={editing}
            name="cap"
            label="Most participants"
            hint="The paper had 18 for each data set."
            type="number"
            min={1}
            placeholder="No cap"
          />
        </div>
      </Section>
      <Section title="Prototypes" disabled={frozen}>
        <VersionPicker editing={editing} initialModel={model} />
        {!frozen && <PrototypePicker editing={editing} />}
      </Section>
      <Section title="What participants read" disabled={frozen}>
        <Texts editing={editing} />
      </Section>
      <Section title="Checks" disabled={frozen}>
        <Validity editing={editing} />
      </Section>
      <Section title="Recruiting platform" disabled={frozen}>
        <Platform editing={editing} />
      </Section>
      <footer>
        {request.error && <Notice>{request.error.message}</Notice>}
        <Button look="primary" type="submit" busy={request.isPending}>
          {action}
        </Button>
      </footer>
    </form>
  );
}
