import type { Schemas } from "@/api/client";
import { Picture } from "./Picture";

interface Props {
  name: string;
  patches: Schemas["ShownPatch"][];
  onShown: (picture: string) => void;
}

export function Gallery({ name, patches, onShown }: Props) {
  return (
    <div className="study-gallery" role="group" aria-label={name}>
      {patches.map(({ id, url }, place) => (
        <div key={id} className="study-tile">
          <Picture url={url} alt={`Picture ${place + 1}`} onShown={() => onShown(name + id)} />
        </div>
      ))}
    </div>
  );
}
