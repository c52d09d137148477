import { useQuery } from "@tanstack/react-query";
import { ImageUp } from "lucide-react";
import { useRef } from "react";
import { Button } from "@/components/Button";
import { Page } from "@/components/Page";
import { Empty, Loaded, Loading } from "@/components/states";
import { predictionQuery } from "../api/predict";
import { useParam } from "../shared/addresses";
import { ScoreSheets } from "./ScoreSheets";
import { type Dropped, useDroppedPhoto } from "./useDroppedPhoto";

export function ExplainPage() {
  const { photo, dragging, take } = useDroppedPhoto();
  const input = useRef<HTMLInputElement>(null);
  const choose = (
    <Button
      look={photo ? undefined : "primary"}
      icon={ImageUp}
      keys="o"
      onClick={() => input.current?.click()}
    >
      Choose a photo
    </Button>
  );
  return (
    <Page
      title="Explain"
      about="Which parts of a photo count for a class, and how much."
      actions={photo && choose}
    >
      <input
        ref={input}
        type="file"
        accept="image/*,.heic"
        hidden
        onChange={({ target }) => {
          take(target.files?.[0]);
          target.value = "";
        }}
      />
      <div className={photo ? "drop-zone" : "drop-zone vacant"} data-dragging={dragging}>
        {photo ? (
          <Explanation key={photo.url} {...photo} />
        ) : (
          <Empty icon={ImageUp} title="Drop or paste a photo here">
            <p>The server does not keep it.</p>
            {choose}
          </Empty>
        )}
      </div>
    </Page>
  );
}

function Explanation({ file, url }: Dropped) {
  const query = useQuery(predictionQuery(useParam("version"), file, url));
  return (
    <Loaded query={query} placeholder={<Loading>Looking at the photo</Loading>}>
      {(prediction) => <ScoreSheets url={url} name={file.name} prediction={prediction} />}
    </Loaded>
  );
}
