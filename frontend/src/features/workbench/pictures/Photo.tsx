import { type CSSProperties, type ReactNode, useState } from "react";

interface Props {
  url: string;
  alt: string;
  /** Marks laid over the photo, placed in fractions of it. */
  children?: ReactNode;
}

/** A whole photo, fitted into a frame whose size does not wait for it. */
export function Photo({ url, alt, children }: Props) {
  const [seen, setSeen] = useState<{ url: string; ratio: number | null }>();
  const ratio = seen?.url === url ? seen.ratio : undefined;
  return (
    <div className="photo-frame">
      {ratio === null && <p className="muted">The browser cannot show this photo.</p>}
      <div className="photo" hidden={!ratio} style={{ "--ratio": ratio } as CSSProperties}>
        <img
          src={url}
          alt={alt}
          onLoad={({ currentTarget: image }) =>
            setSeen({ url, ratio: image.naturalWidth / image.naturalHeight })
          }
          onError={() => setSeen({ url, ratio: null })}
        />
        {children}
      </div>
    </div>
  );
}
