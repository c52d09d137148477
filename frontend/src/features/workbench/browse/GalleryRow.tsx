import { Merge } from "lucide-react";
import { memo, useEffect, useState } from "react";
import { useNavigate } from "react-router";
import type { Schemas } from "@/api/client";
import { Button } from "@/components/Button";
import { useShortcut } from "@/components/shortcuts/useShortcut";
import { PrototypeActions } from "../edit/PrototypeActions";
import { to } from "../shared/addresses";
import { Gallery } from "./Gallery";

const SETTLE_MS = 120;

interface Props {
  version: string;
  prototype: Schemas["Prototype"];
  /** Whether the keys act on this row. */
  selected: boolean;
  marked: boolean;
  onMark: (prototype: Schemas["Prototype"]) => void;
  /** Asked once, when the row appears. */
  isScrolling: () => boolean;
}

export const GalleryRow = memo(function GalleryRow(props: Props) {
  const { version, prototype, selected, marked } = props;
  const navigate = useNavigate();
  const [pointedAt, setPointedAt] = useState(false);
  // A row that only flies past must not queue ten pictures ahead of the ones that will be seen.
  const [blank, setBlank] = useState(props.isScrolling);
  useEffect(() => {
    const timer = setTimeout(() => setBlank(false), SETTLE_MS);
    return () => clearTimeout(timer);
  }, []);
  useShortcut(selected && "p", "Open the prototype’s page", () =>
    navigate(to.prototype(version, prototype.id)),
  );

  const actions = (
    <div className="gallery-actions">
      <Button
        look="quiet"
        icon={Merge}
        keys={selected ? "m" : undefined}
        aria-pressed={marked}
        onClick={() => props.onMark(prototype)}
      >
        Mark to merge
      </Button>
      <PrototypeActions prototype={prototype} keyed={selected} quiet />
    </div>
  );
  return (
    <div
      className="gallery-row"
      data-selected={selected}
      onPointerEnter={() => setPointedAt(true)}
      onPointerLeave={() => setPointedAt(false)}
    >
      <Gallery
        version={version}
        prototype={prototype}
        blank={blank}
        after={(selected || pointedAt || marked) && actions}
      />
    </div>
  );
});
