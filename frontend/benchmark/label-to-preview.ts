import type { Page } from "@playwright/test";
import { type Bench, milliseconds, row } from "./bench";

const PROTOTYPES = 8;
const KEYS = [..."ababab"];

/** From a key going down until the new galleries' pictures have loaded, on the next frame. */
export async function labelToPreview(bench: Bench) {
  const previews: number[] = [];
  const commits: number[] = [];
  const mixed = (await bench.prototypes(bench.model)).filter(({ photos }) => photos >= 10);
  for (const { id } of mixed.slice(0, PROTOTYPES)) {
    await bench.inTab(`/v/${bench.model}/prototypes/${id}/split`, async (page) => {
      await page.locator(".patch-grid").waitFor();
      // A preview has galleries only once two concepts have two patches each.
      for (const key of "aabb") await page.keyboard.press(key);
      await page.locator(".preview[aria-busy=false] img").first().waitFor();
      for (const key of KEYS)
        previews.push(await timed(page, key, ".preview[aria-busy=false] img"));
      commits.push(await timed(page, "ControlOrMeta+Enter", ".differences img"));
    });
  }
  for (const percentile of [50, 95]) {
    row(
      `Label to preview, p${percentile} of ${previews.length}`,
      milliseconds(previews, percentile),
      "150 ms",
      `${milliseconds(commits, percentile)} to see the galleries by committing the split`,
    );
  }
}

async function timed(page: Page, key: string, pictures: string) {
  const watch = await page.evaluateHandle((selector) => {
    const frame = () => new Promise<number>(requestAnimationFrame);
    const loaded = () => {
      const all = [...document.querySelectorAll<HTMLImageElement>(selector)];
      return all.length > 0 && all.every((one) => one.complete);
    };
    const measure = async () => {
      const pressed = await new Promise<Event>((resolve) => addEventListener("keydown", resolve));
      // The label marks the preview as busy before the next frame, so old pictures do not count.
      do await frame();
      while (!loaded());
      return performance.now() - pressed.timeStamp;
    };
    return { elapsed: measure() };
  }, pictures);
  await page.keyboard.press(key);
  return watch.evaluate(({ elapsed }) => elapsed);
}
