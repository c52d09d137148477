import type { Page } from "@playwright/test";
import { type Bench, milliseconds, row } from "./bench";
import { inPlainPage } from "./plain-page";

const RUNS = 7;

/** From the start of navigation until every patch on the screen has loaded. */
export async function firstScreen(bench: Bench) {
  const inApp = () => bench.inTab(`/v/${bench.model}`, picturesShown);
  const first = await inApp();
  const [app, plain] = [[], []] as [number[], number[]];
  for (let run = 0; run < RUNS; run++) {
    app.push(await inApp());
    plain.push(await inPlainPage(bench, bench.model, picturesShown));
  }
  row("First screen of galleries, the server's first visit", milliseconds([first]), "1,000 ms");
  row(
    `First screen of galleries, empty browser cache, median of ${RUNS}`,
    milliseconds(app),
    "1,000 ms",
    `${milliseconds(plain)} for a plain page of all galleries`,
  );
}

/** The page's clock when every patch on the screen has loaded. */
export async function picturesShown(page: Page) {
  const time = await page.waitForFunction(() => {
    const shown = [...document.querySelectorAll("article")]
      .filter((gallery) => {
        const { top, bottom } = gallery.getBoundingClientRect();
        return bottom > 0 && top < innerHeight;
      })
      .map((gallery) => [...gallery.querySelectorAll("img")]);
    const loaded = shown.every((all) => all.length && all.every((one) => one.naturalWidth));
    return shown.length > 0 && loaded && performance.now();
  });
  return Number(await time.jsonValue());
}
