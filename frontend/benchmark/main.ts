// Times the workbench in Chromium: npm run benchmark -- WORKSPACE [MODEL]
import { chromium } from "@playwright/test";
import { constants, cpSync, mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { executablePath, launchOptions, NO_CHROMIUM } from "../e2e/support/chromium";
import { serve } from "../e2e/support/server";
import { Bench, VIEWPORT } from "./bench";
import { firstScreen } from "./first-screen";
import { labelToPreview } from "./label-to-preview";
import { scrolling } from "./scrolling";

const [workspace, model = "cub"] = process.argv.slice(2);
if (!workspace || !executablePath) {
  console.error(workspace ? NO_CHROMIUM : "Name a workspace, and then its model unless it is cub.");
  process.exit(2);
}

// The run adds versions, so it works on a copy.
const copy = mkdtempSync(join(tmpdir(), "yoursprotop-benchmark-"));
try {
  const source = resolve(process.env.INIT_CWD ?? ".", workspace);
  cpSync(source, copy, { recursive: true, mode: constants.COPYFILE_FICLONE });
  await measure(copy);
} finally {
  rmSync(copy, { recursive: true });
}

async function measure(workspace: string) {
  const browser = await chromium.launch(launchOptions);
  const server = await serve(workspace);
  try {
    const size = `${VIEWPORT.width} x ${VIEWPORT.height}`;
    console.log(
      `${availableParallelism()} cores, Chromium ${browser.version()} with no GPU, ${size}\n`,
    );
    console.log("| Figure | Measured | Target | Baseline |\n|---|---|---|---|");
    const bench = new Bench(browser, server.url, server.token, model);
    await firstScreen(bench);
    await labelToPreview(bench);
    await scrolling(bench);
  } finally {
    await browser.close();
    await server.stop();
  }
}
