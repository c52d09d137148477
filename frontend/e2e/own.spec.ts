import type { Page } from "@playwright/test";
import { statSync } from "node:fs";
import { client, expect, expectAccessible, logIn, needsChromium, test } from "./support/test";
import {
  change,
  enter,
  galleries,
  heading,
  MARKUP,
  press,
  prototypes,
  ROOT,
} from "./support/workbench";

needsChromium();

const versions = (page: Page) => page.getByRole("list", { name: "Versions" }).getByRole("listitem");
const expectVersion = (page: Page, text: string) =>
  expect(page.getByTestId("version")).toContainText(text);

async function nameFirst(page: Page, name: string) {
  await expect(galleries(page).first()).toBeVisible();
  await press(page, "n");
  await page.getByRole("textbox", { name: "Name" }).fill(name);
  await press(page, "Enter");
  await expectVersion(page, name);
}

test("undo, redo, a branch from a second tab, and a comparison of both", async ({
  page,
  context,
}) => {
  await enter(page);
  await expect(galleries(page).first()).toBeVisible();
  const other = await context.newPage();
  await other.goto(page.url());
  await nameFirst(page, "crest");
  await nameFirst(other, "beak");

  await page.getByRole("button", { name: "Undo" }).click();
  await expectVersion(page, "First fit");
  await expect(galleries(page).first()).toHaveAccessibleName(/^Prototype/);
  await press(page, "Shift+U");
  await expect(galleries(page).first()).toHaveAccessibleName("crest");

  await press(page, "6");
  const branch = versions(page).filter({ hasText: "“beak”" });
  await expect(branch.getByRole("img", { name: "Starts a branch" })).toBeVisible();
  await expectAccessible(page);
  await branch.getByRole("link", { name: "Compare" }).click();
  await expect(galleries(page, "Before")).toHaveAccessibleName("crest");
  await expect(galleries(page, "After")).toHaveAccessibleName("beak");
});

test("a version downloads as a bundle", async ({ page }) => {
  await enter(page, `/v/${ROOT}/history`);
  await expect(versions(page).first()).toBeVisible();
  const started = page.waitForEvent("download");
  await press(page, "d");
  const download = await started;
  expect(download.suggestedFilename()).toMatch(/\.safetensors$/);
  // It holds the backbone, whose weights alone take megabytes.
  expect(statSync(await download.path()).size).toBeGreaterThan(2 ** 20);
});

test("a member's versions are private until shared, and a revoked token ends", async ({
  page,
  browser,
}) => {
  await logIn(page, "/members");
  await expect(heading(page, "Members")).toBeVisible();
  await press(page, "n");
  await page.getByRole("textbox", { name: "Name" }).fill(MARKUP);
  await press(page, "Enter");
  const link = await page.getByLabel("Login link").inputValue();
  await expectAccessible(page);

  const api = client(link.split("#token=")[1]);
  const prototype = (await prototypes(api))[0]!.id;
  const version = await change(api, ROOT, { kind: "rename", prototype, name: "tail" });
  await page.goto(`/v/${version}`);
  await expect(heading(page, "This version is not here")).toBeVisible();

  const member = await browser.newPage();
  await member.goto(link);
  await expect(heading(member, "Galleries")).toBeVisible();
  await expect(member.getByRole("link", { name: "Members" })).toBeHidden();
  await member.goto(`${new URL(link).origin}/v/${version}/history`);
  await member.getByRole("button", { name: "Share" }).click();
  await expect(member.getByText("Shared", { exact: true })).toBeVisible();
  await page.goto(`/v/${ROOT}/history`);
  await expect(versions(page).filter({ hasText: "“tail”" })).toContainText(MARKUP);

  await page.getByRole("link", { name: "Members" }).click();
  const row = page.getByRole("row").filter({ hasText: MARKUP });
  await row.getByRole("button", { name: "Revoke" }).click();
  await press(page, "Enter");
  await expect(row).toContainText("Revoked");
  await expectAccessible(page);
  await member.getByRole("link", { name: "Classes" }).click();
  await expect(heading(member, "Log in to YoursProtoP")).toBeVisible();
  await member.close();
});
