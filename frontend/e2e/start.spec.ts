import type { Page } from "@playwright/test";
import { zipSync } from "fflate";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import {
  call,
  client,
  expect,
  expectAccessible,
  logIn,
  needsChromium,
  server,
  test,
} from "./support/test";
import { change, galleries, heading, openVersion, press, prototypes } from "./support/workbench";

needsChromium();

const FIT_MS = 120_000;

function zipOf(classes: string[], more: Record<string, Uint8Array> = {}) {
  const names = classes.flatMap((name) => [0, 1, 2, 3, 4, 5].map((one) => `${name}/00${one}.jpg`));
  const photos = names.map(
    (name) => [name, readFileSync(join(server().photos, "train", name))] as const,
  );
  return Buffer.from(zipSync({ ...Object.fromEntries(photos), ...more }, { level: 0 }));
}

async function upload(page: Page, name: string, buffer: Buffer) {
  const file = { name: `${name}.zip`, mimeType: "application/zip", buffer };
  await page.getByLabel("Zip of class folders").setInputFiles(file);
  await page.getByRole("button", { name: "Upload and fit" }).click();
}

async function expectFitted(page: Page) {
  await expect(page.getByRole("progressbar")).toBeVisible();
  await expectAccessible(page);
  await expect(page.getByRole("progressbar")).toBeHidden({ timeout: FIT_MS });
  await expect(page.getByRole("alert")).toHaveText([]);
}

async function beginNewModel(page: Page) {
  await logIn(page, "/models");
  await page.getByRole("button", { name: "New model" }).click();
}

const modelNames = async () =>
  (await call(() => client().GET("/api/v1/models"))).items.map(({ name }) => name);

// Other specs open the newest model, so none of these may outlive a failure.
test.afterEach(async () => {
  for (const model of ["pair", "trio"]) {
    await client().DELETE("/api/v1/models/{model}", { params: { path: { model } } });
  }
});

test("a zip becomes a model, takes a new class with its corrections, and is deleted", async ({
  page,
}) => {
  test.setTimeout(3 * FIT_MS);
  await beginNewModel(page);
  await expectAccessible(page);
  await upload(
    page,
    "pair",
    zipOf(["Pipkin", "Bramble"], { "Pipkin/torn.jpg": Buffer.from("torn") }),
  );
  await expectFitted(page);
  await expect(heading(page, "1 file skipped")).toBeVisible();
  await expect(page.getByRole("row").last()).toContainText(/torn\.jpg.+/);
  await expectAccessible(page);

  const prototype = (await prototypes(client(), "pair", "importance"))[0]!.id;
  await change(client(), "pair", { kind: "rename", prototype, name: "plume" });
  await page.reload();
  await page.getByRole("button", { name: "Add photos" }).click();
  await upload(page, "trio", zipOf(["Mallow"]));
  await expectFitted(page);
  await expect(page.getByText("3 classes · 18 photos")).toBeVisible();
  await press(page, "g");
  await expect(galleries(page).first()).toBeVisible();
  // The refit may leave it with no weight, and so out of the galleries; its page is always there.
  await page.goto(`/v/${openVersion(page)}/prototypes/${prototype}`);
  await expect(heading(page, "plume")).toBeVisible();

  await page.getByRole("link", { name: "trio" }).click();
  await page.getByRole("button", { name: "Delete" }).click();
  await press(page, "Space", "Enter");
  await expect(page.getByRole("link", { name: "Open pair" })).toBeVisible();
  await expect(heading(page, "trio")).toBeHidden();
  await expectAccessible(page);
  expect(await modelNames()).not.toContain("trio");
});

test("a taken name is refused in the form, and a cancelled fit leaves no model", async ({
  page,
}) => {
  await beginNewModel(page);
  await upload(page, "creatures", zipOf(["Pipkin", "Bramble"]));
  await expect(page.getByRole("alert")).toContainText("already taken");
  await page.getByLabel("Name of the new model").fill("pair");
  await press(page, "Enter");
  await expect(page.getByRole("progressbar")).toBeVisible();
  await press(page, "x");
  await expect(heading(page, "The fit was cancelled")).toBeVisible();
  await expectAccessible(page);
  expect(await modelNames()).not.toContain("pair");
});
