import type { ReactNode } from "react";
import { conceptColour, ConceptMark } from "@/components/ConceptMark";
import { drawings } from "./drawings";

type Thing = keyof typeof drawings;

// Colours go by place and not by thing, so that nobody learns to sort by colour.
const TINTS = ["#e2574c", "#3f86d9", "#8f68cf", "#2fa58d", "#d9709f", "#c98435"];
const SKIES = ["#dff0f7", "#fdf1d8", "#e4f3df", "#fbe7e2", "#e2ecfb", "#eef3d9"];
const TILTS = [-6, 8, 0, -10, 5, 11];
const BIRDS: Thing[] = ["bird", "bird", "bird", "bird", "bird", "bird"];
const MIXED: Thing[] = ["bird", "wheel", "bird", "flower", "wheel", "bird"];
const WHEELS: Thing[] = ["wheel", "wheel", "wheel", "wheel", "wheel", "wheel"];
const MARKS: Record<Thing, string> = { bird: "A", wheel: "B", flower: "other" };

export function WorkedExample() {
  return (
    <section className="study-example card">
      <h2>An example, in drawings</h2>
      <Row things={BIRDS} alt="Six birds’ heads">
        <b>Consistent.</b> The pictures are not identical, but each shows a bird’s head.
      </Row>
      <Row things={MIXED} alt="Three birds’ heads, two wheels and a flower">
        <b>Inconsistent.</b> This group mixes heads, wheels and a flower.
      </Row>
      <Row things={MIXED} alt="The heads marked A, the wheels B, the flower Something else" marked>
        <b>So you sort it.</b> Heads are A, wheels B, and the flower Something else.
      </Row>
      <Row things={WHEELS} alt="Six wheels">
        <b>Later, you compare.</b> This new group is more consistent than the mixed one.
      </Row>
      <p className="muted">
        The real pictures are close-ups cut from photos, so they may be blurry. Fur, sky or plain
        background is a kind of thing too. You do not need to know what a thing is called.
      </p>
    </section>
  );
}

interface RowProps {
  things: Thing[];
  alt: string;
  marked?: boolean;
  children: ReactNode;
}

function Row({ things, alt, marked, children }: RowProps) {
  return (
    <figure>
      <figcaption>{children}</figcaption>
      <div role="img" aria-label={alt}>
        {things.map((thing, place) => (
          <div
            key={place}
            className="study-tile"
            style={marked ? conceptColour(MARKS[thing]) : undefined}
          >
            <svg viewBox="0 0 100 100" aria-hidden>
              <rect width="100" height="100" fill={SKIES[place]} />
              <g
                transform={`${place % 3 === 2 ? "matrix(-1 0 0 1 100 0)" : ""} rotate(${TILTS[place]} 50 50)`}
              >
                {drawings[thing](TINTS[place]!)}
              </g>
            </svg>
            {marked && <ConceptMark label={MARKS[thing]} />}
          </div>
        ))}
      </div>
    </figure>
  );
}
