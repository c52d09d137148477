import { ArrowRight, Expand } from "lucide-react";
import type { Schemas } from "@/api/client";
import { Button } from "@/components/Button";
import { ConceptMark, conceptName } from "@/components/ConceptMark";
import { Key } from "@/components/shortcuts/Key";
import { useShortcut } from "@/components/shortcuts/useShortcut";
import { placed } from "../pictures/Crop";
import { Photo } from "../pictures/Photo";
import { usePatchViewer } from "../pictures/usePatchViewer";
import type { Labels } from "./draft";

type Patch = Schemas["Patch"];

interface Props {
  session: Schemas["LabelingSession"];
  patch: Patch;
  labels: Labels;
  offered: string[];
  helpful: Patch | null;
  onLabel: (label: string | null) => void;
  onSelect: (patch: Patch) => void;
}

/** The selected patch in its photo, the labels it can take, and the patch to label next. */
export function Inspector({ session, patch, labels, offered, helpful, onLabel, onSelect }: Props) {
  const view = usePatchViewer();
  const { version, prototype } = session;
  const given = Object.values(labels);
  return (
    <section className="inspector" aria-label="The selected patch">
      <Photo url={patch.photo_url} alt={`The patch in its photo of ${patch.label}`}>
        <span className="box" style={placed(patch.box)} />
      </Photo>
      <div className="caption">
        <span className="muted truncate spacer">{patch.label}</span>
        <Button
          look="quiet"
          icon={Expand}
          keys="v"
          onClick={() => view({ version, prototype, patch: patch.id })}
        >
          Enlarge
        </Button>
      </div>
      <div className="label-buttons">
        {offered.map((label) => (
          <LabelButton
            key={label}
            label={label}
            patches={given.filter((one) => one === label).length}
            pressed={labels[patch.id] === label}
            onPress={() => onLabel(label)}
          />
        ))}
        <Button look="quiet" keys="x" onClick={() => onLabel(null)}>
          No label
        </Button>
      </div>
      <div className="helpful card">
        <span className="patch">
          {helpful && <img src={helpful.url} alt="The most helpful patch" />}
        </span>
        <div>
          <p className="muted small">{helpful ? "Would help most" : "No patch to offer"}</p>
          <Button
            icon={ArrowRight}
            keys="n"
            disabled={!helpful}
            onClick={() => helpful && onSelect(helpful)}
          >
            Label it next
          </Button>
        </div>
      </div>
    </section>
  );
}

function LabelButton(props: {
  label: string;
  patches: number;
  pressed: boolean;
  onPress: () => void;
}) {
  const { label, patches, pressed, onPress } = props;
  const keys = label.charAt(0).toLowerCase();
  useShortcut(keys, conceptName(label), onPress);
  return (
    <button type="button" className="button" aria-pressed={pressed} onClick={onPress}>
      <ConceptMark label={label} />
      {conceptName(label)}
      <span className="spacer muted small">{patches > 0 && patches}</span>
      <Key keys={keys} />
    </button>
  );
}
