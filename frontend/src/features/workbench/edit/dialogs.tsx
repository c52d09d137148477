import type { Schemas } from "@/api/client";
import { FormDialog } from "@/components/FormDialog";
import { prototypeName } from "../shared/names";
import { useChange } from "./useChange";

type Prototype = Schemas["Prototype"];
interface Closable {
  onClose: () => void;
}

export function NameDialog({ prototype, onClose }: Closable & { prototype: Prototype }) {
  const { request, change } = useChange(onClose);
  const submit = (form: FormData) => {
    const name = (form.get("name") as string).trim();
    if (name === (prototype.name ?? "")) onClose();
    else change({ kind: "rename", prototype: prototype.id, name });
  };
  return (
    <FormDialog
      title={`Name prototype ${prototype.id}`}
      action="Save the name"
      request={request}
      onSubmit={submit}
      onClose={onClose}
    >
      <Glimpse prototype={prototype} />
      <label className="field">
        Name
        <input
          name="name"
          defaultValue={prototype.name ?? ""}
          placeholder="What do these patches show?"
          maxLength={100}
          autoComplete="off"
          data-autofocus
          onFocus={(event) => event.target.select()}
        />
      </label>
    </FormDialog>
  );
}

export function RemoveDialog({ prototype, onClose }: Closable & { prototype: Prototype }) {
  const { request, change } = useChange(onClose);
  const submit = () => change({ kind: "remove", prototype: prototype.id });
  return (
    <FormDialog
      title={`Remove ${prototypeName(prototype)}?`}
      action="Remove"
      danger
      request={request}
      onSubmit={submit}
      onClose={onClose}
    >
      <Glimpse prototype={prototype} />
      <p className="muted">
        For a confounder, such as background or a watermark. It stops counting for any class, and
        its classes’ weights are refitted on the other prototypes. You can undo this.
      </p>
    </FormDialog>
  );
}

export function MergeDialog({ prototypes, onClose }: Closable & { prototypes: Prototype[] }) {
  const { request, change } = useChange(onClose);
  const submit = () => change({ kind: "merge", prototypes: prototypes.map(({ id }) => id) });
  return (
    <FormDialog
      title={`Merge ${prototypes.length} prototypes?`}
      action="Merge"
      request={request}
      onSubmit={submit}
      onClose={onClose}
    >
      {prototypes.map((prototype) => (
        <div key={prototype.id}>
          <h3>{prototypeName(prototype)}</h3>
          <Glimpse prototype={prototype} />
        </div>
      ))}
      <p className="muted">
        They become one, which fires wherever any of them does. You can undo this.
      </p>
    </FormDialog>
  );
}

export function AutoSplitDialog({ onClose }: Closable) {
  const { request, change } = useChange(onClose);
  const submit = (form: FormData) => {
    const method = (form.get("method") || undefined) as Schemas["AutoSplit"]["method"];
    const detector = (form.get("detector") || undefined) as Schemas["AutoSplit"]["detector"];
    change({ kind: "auto_split", count: Number(form.get("count")), method, detector });
  };
  return (
    <FormDialog
      title="Split automatically"
      action="Split"
      request={request}
      onSubmit={submit}
      onClose={onClose}
    >
      <p className="muted">
        Splits the most inconsistent prototypes as the detector suggests, all in one new version.
      </p>
      <label className="field">
        How many, at most
        <input
          name="count"
          type="number"
          min={1}
          max={1000}
          defaultValue={10}
          required
          data-autofocus
          onFocus={(event) => event.target.select()}
        />
      </label>
      <label className="field">
        Method
        <select name="method">
          <option value="nested">Nested: other prototypes stay as they are</option>
          <option value="paper">Paper: other prototypes may shift</option>
        </select>
      </label>
      <label className="field">
        Detector
        <select name="detector">
          <option value="mismatch">Mismatch: as the galleries are ranked</option>
          <option value="cliques">Cliques: the paper’s Algorithm 1</option>
        </select>
      </label>
    </FormDialog>
  );
}

function Glimpse({ prototype }: { prototype: Prototype }) {
  return (
    <div className="glimpse">
      {prototype.patches.slice(0, 6).map((patch) => (
        <span key={patch.id} className="patch">
          <img src={patch.url} alt="" />
        </span>
      ))}
    </div>
  );
}
