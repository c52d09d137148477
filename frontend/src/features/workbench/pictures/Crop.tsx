import type { Schemas } from "@/api/client";
import { percent } from "@/components/format";

export type Box = Schemas["Patch"]["box"];

/** CSS that lays an element over `box`, in a parent that is the whole photo. */
export const placed = ([left, top, right, bottom]: Box) => ({
  left: percent(left, 3),
  top: percent(top, 3),
  width: percent(right - left, 3),
  height: percent(bottom - top, 3),
});

/** Part of a photo as a square, `times` as wide as the box, which is outlined when smaller. */
export function Crop({ url, box, times = 1 }: { url: string; box: Box; times?: number }) {
  const [left, top, right, bottom] = box;
  const [width, height] = [(right - left) * times, (bottom - top) * times];
  const start = (centre: number, size: number) =>
    Math.max(0, Math.min(1 - size, centre - size / 2));
  const [x, y] = [start((left + right) / 2, width), start((top + bottom) / 2, height)];
  return (
    <span className="crop">
      <span style={placed([-x / width, -y / height, (1 - x) / width, (1 - y) / height])}>
        <img src={url} alt="" decoding="async" draggable={false} />
        {times > 1 && <span className="box" style={placed(box)} />}
      </span>
    </span>
  );
}
