import type { Page } from "@playwright/test";
import { type Bench, milliseconds, row } from "./bench";
import { picturesShown } from "./first-screen";
import { inPlainPage } from "./plain-page";

const PROTOTYPES = 2000;
const LETTERS = [..."ABCDEFGHIJKLMNOPQRST"];
const PIXELS_A_FRAME = 180;

/** Frame times while flinging through the whole list, about one gallery a frame. */
export async function scrolling(bench: Bench) {
  const { version, listed, splits } = await multiply(bench);
  const app = await bench.inTab(`/v/${version}`, (page) =>
    scroll(page, `[data-row="${listed - 1}"]`),
  );
  const plain = await inPlainPage(bench, version, (page) => scroll(page, "article:last-child"));
  const baseline = "on a plain page of all galleries";
  for (const percentile of [50, 95, 99]) {
    row(
      `Frame time scrolling ${listed.toLocaleString("en")} prototypes, p${percentile}`,
      milliseconds(app.frames, percentile),
      "16.7 ms",
      `${milliseconds(plain.frames, percentile)} ${baseline}`,
    );
  }
  for (const [figure, part] of [
    ["First screen of that list", "opening"],
    ["End of the scroll to its pictures", "catchingUp"],
  ] as const) {
    row(figure, milliseconds([app[part]]), "", `${milliseconds([plain[part]])} ${baseline}`);
  }
  row("Frames spent waiting for more galleries", `${app.stalled} of ${app.frames.length}`, "0");
  console.log(
    `\nThe ${listed} prototypes are a real version: ${splits} nested splits of the model, ` +
      `each into as many as ${LETTERS.length} concepts of two patches.`,
  );
}

/** Split prototypes many ways until the version lists enough. */
async function multiply(bench: Bench) {
  const originals = await bench.prototypes(bench.model);
  let [version, listed, splits] = [bench.model, originals.length, 0];
  for (const { id, photos } of originals.sort((one, other) => other.photos - one.photos)) {
    const concepts = Math.min(LETTERS.length, Math.floor(photos / 2), PROTOTYPES - listed + 1);
    if (concepts < 2) break;
    const patches = await bench.patches(version, id, 2 * concepts);
    const labels = Object.fromEntries(patches.map((one, place) => [one.id, LETTERS[place >> 1]!]));
    version = await bench.change(version, {
      kind: "split",
      prototype: id,
      labels,
      method: "nested",
    });
    listed += concepts - 1;
    splits++;
  }
  return { version, listed: (await bench.prototypes(version)).length, splits };
}

async function scroll(page: Page, last: string) {
  const opening = await picturesShown(page);
  const { ended, ...scrolled } = await page.evaluate(
    async ({ last, step }) => {
      const frames: number[] = [];
      let stalled = 0;
      let before = await new Promise<number>(requestAnimationFrame);
      for (;;) {
        const from = scrollY;
        scrollBy(0, step);
        if (scrollY === from) {
          if (document.querySelector(last)) return { frames, stalled, ended: performance.now() };
          stalled++;
        }
        const now = await new Promise<number>(requestAnimationFrame);
        frames.push(now - before);
        before = now;
      }
    },
    { last, step: PIXELS_A_FRAME },
  );
  return { ...scrolled, opening, catchingUp: (await picturesShown(page)) - ended };
}
