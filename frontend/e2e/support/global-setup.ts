import { mkdtempSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { executablePath, NO_CHROMIUM } from "./chromium";
import { run, serve } from "./server";

const BACKBONE = ["--backbone", "resnet18.a1_in1k"];
const WRITE_CREATURES = `
import pathlib, sys
from yoursprotop.data.creatures import write_creatures
write_creatures(pathlib.Path(sys.argv[1]), classes=6, train=12, test=4)`;

/** Fit the model "creatures" once, and serve it to every spec. */
export default async function setUp() {
  if (!executablePath) {
    if (process.env.CI) throw new Error(NO_CHROMIUM);
    console.warn(`Skipping the browser tests. ${NO_CHROMIUM}`);
    return;
  }
  const scratch = mkdtempSync(join(tmpdir(), "yoursprotop-e2e-"));
  const [photos, workspace] = [join(scratch, "photos"), join(scratch, "workspace")];
  run("python", "-c", WRITE_CREATURES, photos);
  misfile(photos);
  run("yoursprotop", "fit", photos, "--name", "creatures", "--workspace", workspace, ...BACKBONE);
  const { url, token, stop } = await serve(workspace, "--workers", "1", ...BACKBONE);
  process.env.E2E_SERVER = JSON.stringify({ url, token, photos });
  return async () => {
    await stop();
    rmSync(scratch, { recursive: true });
  };
}

/** Swap two test photos between their classes, so that even a perfect model makes mistakes. */
function misfile(photos: string) {
  const photo = (name: string) => join(photos, "test", name, "000.jpg");
  const aside = join(photos, "aside");
  renameSync(photo("Pipkin"), aside);
  renameSync(photo("Bramble"), photo("Pipkin"));
  renameSync(aside, photo("Bramble"));
}
