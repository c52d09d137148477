import { useLayoutEffect, useRef } from "react";
import { type Box, placed } from "./Crop";

const DARKEST = 0.6;
const MARGIN_CELLS = 3;

/** Leaves the photo clear where the prototype fires, and dims it elsewhere. */
export function ActivationMap({ activations, box }: { activations: number[][]; box: Box }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const side = activations.length + 2 * MARGIN_CELLS;
  useLayoutEffect(() => {
    const image = new ImageData(side, side);
    for (let pixel = 0; pixel < side * side; pixel++) {
      const row = activations[Math.floor(pixel / side) - MARGIN_CELLS];
      const activation = row?.[(pixel % side) - MARGIN_CELLS] ?? 0;
      image.data[4 * pixel + 3] = 255 * DARKEST * (1 - activation);
    }
    canvas.current?.getContext("2d")?.putImageData(image, 0, 0);
  }, [activations, side]);

  // Each pixel's centre lies on its patch's centre, and the margin covers the photo's rim.
  const patch = box[2] - box[0];
  const step = (1 - patch) / (activations.length - 1);
  const edge = patch / 2 - step * (MARGIN_CELLS + 0.5);
  const style = placed([edge, edge, 1 - edge, 1 - edge]);
  return (
    <canvas
      ref={canvas}
      width={side}
      height={side}
      style={style}
      role="img"
      aria-label="Activation map"
    />
  );
}
