import type { Page } from "@playwright/test";
import { readFile } from "node:fs/promises";
import {
  button,
  createStudy,
  expectNoSidewaysScroll,
  expectStep,
  linkFor,
  PHONE,
  takePart,
} from "./support/study";
import { call, client, expect, expectAccessible, logIn, needsChromium, test } from "./support/test";

needsChromium();

const MARKUP = "<img src=x onerror=alert(1)>";

const tab = (page: Page, name: string) => page.getByRole("link", { name, exact: true }).click();

async function download(page: Page, name: string) {
  const [file] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return { name: file.suggestedFilename(), text: await readFile(await file.path(), "utf8") };
}

test("a researcher goes from creating a study to downloading Table 2", async ({ page }) => {
  await logIn(page, "/studies");
  await tab(page, "New study");
  await page.getByLabel("Name", { exact: true }).fill(MARKUP);
  await page.getByLabel("Completion code").fill("ABC123");
  await page.getByLabel("Model", { exact: true }).selectOption({ label: "creatures" });
  await page.getByLabel("How many the detector picks").fill("50");
  await expect(page.getByText(/flags only \d+ of the 50/)).toBeVisible();
  await page.getByLabel("How many the detector picks").fill("2");
  await page.getByLabel("Control splits").fill("1");
  await expect(page.getByRole("checkbox", { checked: true })).toHaveCount(2);
  await expectAccessible(page);
  await button(page, "Create the study").click();

  await expect(page.getByRole("heading", { name: MARKUP })).toBeVisible();
  await expect(page.getByLabel("Link for participants")).toHaveValue(/\/study\/\w+$/);
  await expectAccessible(page);
  const [preview] = await Promise.all([
    page.waitForEvent("popup"),
    button(page, "Preview").click(),
  ]);
  await expect(preview.getByText("Preview: not counted")).toBeVisible();
  await preview.close();

  await button(page, "Start a dry run").click();
  await page.getByLabel("Simulated participants").fill("3");
  await button(page, "Start").click();
  await tab(page, "Simulated results");
  await expect(page.getByText("Over the 3 who completed")).toBeVisible();
  const rehearsal = await download(page, "Table 2 as LaTeX");
  expect(rehearsal.name).toBe("simulated-table.tex");
  expect(rehearsal.text).toContain("simulated");

  await button(page, "People (0)").click();
  await expect(page.getByText("Nobody has completed")).toBeVisible();
  await takePart(new URL(page.url()).pathname.split("/")[2]!);
  const table = page.getByRole("region", { name: "Table 2" });
  await expect(table.getByRole("rowheader")).toHaveCount(6);
  await expect(table.getByRole("row", { name: "Judged inconsistent" })).toContainText("100.0%");
  await expect(page.getByRole("region", { name: "Control" })).toContainText("shuffled labels");
  await expectAccessible(page);
  expect((await download(page, "Table 2 as Markdown")).text).toContain("| 100.0% ± 0.0% |");
  expect((await download(page, "Answers as JSON")).text).toContain('"codebook"');
  expect((await download(page, "Payments")).text).toContain("ada");

  await button(page, "Make the consensus version").click();
  await expect(page).toHaveURL(/\/v\/\w+$/);
  await page.goBack();
  await tab(page, "Participants");
  await button(page, "Open their model").click();
  await expect(page).toHaveURL(/\/v\/[\w-]+-model-\d+$/);
});

test("a study is edited until someone arrives, watched live, closed and deleted", async ({
  page,
  context,
}) => {
  const study = await createStudy(1, { name: "Short-lived" });
  await page.setViewportSize(PHONE);
  await logIn(page, `/studies/${study.id}/edit`);
  await page.getByLabel("Title").fill("Edited in time");
  await button(page, "Save the settings").click();
  await expect(page.getByLabel("Link for participants")).toBeVisible();
  await tab(page, "Participants");
  await expect(page.getByText("Nobody has joined")).toBeVisible();

  const theirs = await context.newPage();
  await theirs.goto(linkFor(study, MARKUP));
  await expectStep(theirs, "consent");
  await expect(theirs).toHaveTitle("Edited in time");
  await theirs.close();
  await expect(page.getByRole("cell", { name: MARKUP })).toBeVisible();
  await expectNoSidewaysScroll(page);
  await expectAccessible(page);
  await button(page, "Resume link").click();
  await expect(page.getByLabel("Their link")).toHaveValue(/#participant=/);
  await page.keyboard.press("Escape");
  await tab(page, "Settings");
  await expect(page.getByLabel("Title")).toBeDisabled();

  await button(page, "Pause").click();
  await expect(page.getByText("paused", { exact: true })).toBeVisible();
  await button(page, "Close").click();
  await expect(page.getByRole("dialog")).toContainText("1 person is still answering");
  await button(page, "Close the study").click();
  await expect(page.getByText("closed", { exact: true })).toBeVisible();
  await button(page, "Delete the study").click();
  await page.getByLabel("I have downloaded").check();
  await button(page, "Delete for good").click();
  await expect(page.getByRole("link", { name: "New study" })).toBeVisible();
  await expect(page.getByText("Short-lived")).toBeHidden();
  await expectAccessible(page);
});

test("a member is not shown the studies", async ({ page }) => {
  const body = { name: `Member ${crypto.randomUUID()}` };
  const { token } = await call(() => client().POST("/api/v1/members", { body }));
  await logIn(page, "/studies", token);
  await expect(page.getByRole("alert")).toContainText("owner");
  await expect(page.getByRole("link", { name: "Studies" })).toBeHidden();
});
