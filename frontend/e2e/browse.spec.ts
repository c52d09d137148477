import { call, expect, expectAccessible, needsChromium, test } from "./support/test";
import { enter, galleries, heading, press, prototypes, ROOT } from "./support/workbench";

needsChromium();

test("galleries are ordered and searched, and the address keeps both", async ({ page }) => {
  const api = await enter(page);
  const first = galleries(page).first();
  await expect(first).toHaveAccessibleName(`Prototype ${(await prototypes(api))[0]!.id}`);
  await expectAccessible(page);

  const important = await prototypes(api, ROOT, "importance");
  await press(page, "o");
  await expect(page).toHaveURL(/order=importance/);
  await expect(first).toHaveAccessibleName(`Prototype ${important[0]!.id}`);

  const voter = important.find(({ classes }) => classes.some(({ name }) => name === "Waffle"))!;
  await press(page, "/");
  await page.keyboard.type("waffle");
  await expect(page).toHaveURL(/search=waffle/);
  await page.reload();
  await expect(first).toHaveAccessibleName(`Prototype ${voter.id}`);
  await page.getByRole("searchbox").fill("no such bird");
  await expect(heading(page, "No prototype matches")).toBeVisible();
});

test("scrolling reaches the last gallery, while the first leaves the page", async ({ page }) => {
  const all = await prototypes(await enter(page));
  const named = (id: string) => page.getByRole("article", { name: `Prototype ${id}`, exact: true });
  await expect(named(all[0]!.id)).toBeVisible();
  await expect(async () => {
    await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
    await expect(named(all.at(-1)!.id)).toBeInViewport({ timeout: 500 });
  }).toPass();
  await expect(named(all[0]!.id)).toHaveCount(0);
});

test("a patch opens in its photo with the activation map, at its own address", async ({ page }) => {
  const [, second] = await prototypes(await enter(page));
  await expect(galleries(page).first()).toBeVisible();
  await press(page, "ArrowDown", "ArrowDown", "ArrowRight", "Enter");
  await expect(page).toHaveURL(/patch=/);
  await page.reload();
  const viewer = page.getByRole("dialog", { name: `Prototype ${second!.id}` });
  await expect(viewer.getByRole("img", { name: second!.patches[1]!.photo })).toBeVisible();
  await expect(viewer.getByRole("img", { name: "Activation map" })).toBeVisible();
  await expect(viewer).toContainText("Patch 2");
  await expectAccessible(page);
  await press(page, "ArrowLeft");
  await expect(viewer.getByRole("img", { name: second!.patches[0]!.photo })).toBeVisible();
  await press(page, "Escape");
  await expect(viewer).toBeHidden();

  await press(page, "p");
  await expect(heading(page, "Its patches, strongest first")).toBeVisible();
  await expectAccessible(page);
});

test("a class's page shows its voters and its confusions", async ({ page }) => {
  const api = await enter(page, `/v/${ROOT}/classes`);
  const params = { path: { version: ROOT } };
  const { items } = await call(() => api.GET("/api/v1/versions/{version}/classes", { params }));
  const confused = items.find(({ confusions }) => confusions[0]?.label)!;
  const card = page.getByRole("link", { name: confused.name });
  await expect(card).toBeVisible();
  await expectAccessible(page);
  await card.click();
  await expect(galleries(page).first()).toContainText(confused.name);
  await expect(page.getByRole("listitem").first()).toContainText(confused.confusions[0]!.label!);
  await expectAccessible(page);
});

test("a list that fails says why and loads on the next try", async ({ page }) => {
  const problem = { status: 503, json: { detail: "A Ray worker does not answer." } };
  await page.route("**/prototypes?*", (route) => route.fulfill(problem), { times: 1 });
  await enter(page);
  await expect(page.getByRole("alert")).toContainText(problem.json.detail);
  await expectAccessible(page);
  await press(page, "Shift+R");
  await expect(galleries(page).first()).toBeVisible();
});

test("the keys are listed, and the dark theme is as accessible", async ({ page }) => {
  await enter(page);
  await expect(galleries(page).first()).toBeVisible();
  await press(page, "Shift+T");
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
  await expectAccessible(page);
  await press(page, "?");
  await expect(page.getByRole("dialog", { name: "Keys" })).toContainText("Auto-split");
  await expectAccessible(page);
});
