import type { Page } from "@playwright/test";
import { call, client, expect, expectAccessible, needsChromium, test } from "./support/test";
import {
  enter,
  galleries,
  heading,
  openVersion,
  press,
  prototypes,
  ROOT,
} from "./support/workbench";

needsChromium();

const patch = (page: Page, place: number) =>
  page.getByRole("region", { name: "Patches" }).getByRole("button", { name: `Patch ${place}:` });
const settled = (page: Page) =>
  expect(page.getByRole("region", { name: "Preview" })).toHaveAttribute("aria-busy", "false");

async function expectLabels(page: Page, ...labels: string[]) {
  for (const [place, label] of labels.entries()) {
    await expect(patch(page, place + 1)).toHaveAccessibleName(new RegExp(`${label}$`));
  }
}

/** Open the worksheet of the prototype that shows in most photos. */
async function startLabelling(page: Page) {
  const [widest] = (await prototypes(client())).sort((one, other) => other.photos - one.photos);
  const api = await enter(page, `/v/${ROOT}/prototypes/${widest!.id}/split`);
  await expect(patch(page, 1)).toBeFocused();
  return { api, prototype: widest! };
}

test("a whole split from the suggestion needs no mouse", async ({ page }) => {
  const api = await enter(page);
  const [mixed] = await prototypes(api);
  await expect(galleries(page).first()).toBeVisible();
  await press(page, "s");
  await expect(heading(page, "The new galleries will show here")).toBeVisible();
  await press(page, "s");
  await expect(galleries(page, "Preview")).toHaveCount(2);
  await settled(page);
  await expectAccessible(page);
  const sources = (side: string) =>
    galleries(page, side)
      .locator("img")
      .evaluateAll((all) => all.map((one) => one.getAttribute("src")));
  const previewed = await sources("Preview");

  await press(page, "ControlOrMeta+Enter");
  await expect(galleries(page, "Before")).toHaveAccessibleName(`Prototype ${mixed!.id}`);
  await expect(galleries(page, "After")).toHaveCount(2);
  expect(await sources("After")).toEqual(previewed);
  await expect(page.getByText("Accuracy on 24 test photos")).toBeVisible();
  await expectAccessible(page);
  expect((await prototypes(api, openVersion(page))).map(({ id }) => id)).not.toContain(mixed!.id);
});

test("three concepts and a remainder, by key and click, past the top ten", async ({ page }) => {
  await startLabelling(page);
  await press(page, "a", "a", "b");
  await expect(page.getByRole("region", { name: "Preview" })).toContainText(
    "Concept B has 1 patch",
  );
  await press(page, "b", "c", "m");
  await expect(patch(page, 11)).toBeFocused();
  await press(page, "c");
  await patch(page, 6).hover();
  await page.getByRole("button", { name: "Label patch 6 as Something else" }).click();
  await expect(galleries(page, "Preview")).toHaveCount(4);
  await settled(page);

  const helpful = await page.getByAltText("The most helpful patch").getAttribute("src");
  await press(page, "n");
  await expect(page.locator(":focus img")).toHaveAttribute("src", helpful!);
  await press(page, "a", "ControlOrMeta+Enter");
  await expect(galleries(page, "After")).toHaveCount(4);
});

test("a failed request shows its cause, and it and a reload keep the labels", async ({ page }) => {
  await startLabelling(page);
  await press(page, "a", "a");
  await settled(page);
  await page.route("**/labels", (route) => route.abort());
  await press(page, "b", "b");
  await expect(page.getByRole("alert")).toContainText("cannot be reached");
  await expectAccessible(page);
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("cannot be reached");
  await expectLabels(page, "A", "A", "B", "B", "no label");

  await page.unroute("**/labels");
  await press(page, "r");
  await expect(galleries(page, "Preview")).toHaveCount(2);
  await press(page, "c", "ControlOrMeta+Enter");
  await expect(page.getByRole("alert")).toContainText("Concept C has 1 patch");
  await expectLabels(page, "A", "A", "B", "B", "C");
});

test("a busy server is waited for", async ({ page }) => {
  await startLabelling(page);
  const busy = { status: 429, headers: { "Retry-After": "1" }, json: { detail: "Full." } };
  await page.route("**/split?*", (route) => route.fulfill(busy));
  await press(page, "a", "a", "b", "b", "ControlOrMeta+Enter");
  await expect(page.getByText("The server is busy")).toBeVisible();
  await page.unroute("**/split?*");
  await expect(galleries(page, "After")).toHaveCount(2);
});

test("two tabs never overwrite each other's labels", async ({ page, context }) => {
  const { api } = await startLabelling(page);
  const other = await context.newPage();
  await other.goto(page.url());
  await expect(patch(other, 1)).toBeFocused();

  await press(page, "a", "a");
  await settled(page);
  await press(other, "b");
  await expect(other.getByText("the other tab’s label stays")).toBeVisible();
  const saved = other.waitForResponse("**/labels");
  await press(other, "ArrowRight", "b", "b");
  await expectLabels(other, "A", "A", "B", "B");
  await settled(other);
  const session = (await saved).url().split("/").at(-2)!;

  await press(page, "ControlOrMeta+Enter");
  await expect(page.getByRole("alert")).toContainText("Another tab changed the labels");
  await expectLabels(page, "A", "A", "B", "B");
  const params = { path: { session } };
  const { labels } = await call(() => api.GET("/api/v1/labeling-sessions/{session}", { params }));
  expect(Object.values(labels).sort()).toEqual(["A", "A", "B", "B"]);
});
