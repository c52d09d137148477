import { expect, expectAccessible, needsChromium, test } from "./support/test";
import {
  change,
  enter,
  galleries,
  heading,
  MARKUP,
  openVersion,
  press,
  prototypes,
  ROOT,
} from "./support/workbench";

needsChromium();

test("a name with markup stays text wherever it shows", async ({ page }) => {
  await enter(page);
  await expect(galleries(page).first()).toBeVisible();
  await press(page, "n");
  await page.getByRole("textbox", { name: "Name" }).fill(MARKUP);
  await expectAccessible(page);
  await press(page, "Enter");
  await expect(page.getByTestId("version")).toContainText(MARKUP);
  await expect(galleries(page).first().getByRole("heading")).toHaveText(MARKUP);
  await press(page, "p");
  await expect(page).toHaveTitle(`${MARKUP} · YoursProtoP`);
  await press(page, "6");
  await expect(page.getByRole("listitem").last()).toContainText(MARKUP);
  await press(page, "c");
  await expect(galleries(page, "After")).toHaveAccessibleName(MARKUP);
  await expect(page.locator("img[src=x]")).toHaveCount(0);
});

test("a removed prototype counts for no class in the new version", async ({ page }) => {
  const api = await enter(page);
  const [first] = await prototypes(api);
  await expect(galleries(page).first()).toBeVisible();
  await press(page, "x", "Enter");
  await expect(
    galleries(page, "Before").filter({ has: heading(page, `Prototype ${first!.id}`) }),
  ).toBeVisible();
  expect((await prototypes(api, openVersion(page))).map(({ id }) => id)).not.toContain(first!.id);
});

test("marked prototypes merge into one", async ({ page }) => {
  await enter(page);
  await expect(galleries(page).first()).toBeVisible();
  await press(page, "ArrowDown", "m", "ArrowDown", "m");
  await expect(page.getByText("2 prototypes marked")).toBeVisible();
  await press(page, "j", "Enter");
  await expect(galleries(page, "Before")).toHaveCount(2);
  await expect(galleries(page, "After")).toHaveCount(1);
});

test("duplicates are pointed out, and merge with two keys", async ({ page }) => {
  const api = await enter(page);
  // Labelling patches by turns, whatever they show, makes two prototypes of one concept.
  let version = ROOT;
  for (const { id, patches } of (await prototypes(api, ROOT, "importance")).slice(0, 4)) {
    const labels = Object.fromEntries(patches.map((one, place) => [one.id, place % 2 ? "A" : "B"]));
    version = await change(api, version, { kind: "split", prototype: id, labels });
  }
  await page.goto(`/v/${version}/duplicates`);
  await expect(galleries(page).first()).toBeVisible();
  await expectAccessible(page);
  const pair = (await galleries(page).getByRole("heading").allTextContents()).slice(0, 2);
  await press(page, "m", "Enter");
  await expect(galleries(page, "Before").getByRole("heading")).toHaveText(pair);
  await expect(galleries(page, "After")).toHaveCount(1);
});

test("the most inconsistent prototypes are split automatically", async ({ page }) => {
  await enter(page);
  await expect(galleries(page).first()).toBeVisible();
  await press(page, "a");
  await expectAccessible(page);
  await page.getByLabel("How many").fill("2");
  await press(page, "Enter");
  await expect(galleries(page, "Before")).toHaveCount(2);
  await expect(galleries(page, "After")).toHaveCount(4);
});
