import {
  about,
  button,
  CODE,
  consent,
  createStudy,
  expectStep,
  headcount,
  linkFor,
  participants,
  setState,
} from "./support/study";
import { call, client, expect, expectAccessible, needsChromium, test } from "./support/test";

needsChromium();

test("declining gives its own code and keeps nothing, even after a reload", async ({ page }) => {
  const study = await createStudy(1, { declined_code: "NO-THANKS", consent: "<b>Plain</b> text" });
  await page.goto(linkFor(study, "ada"));
  await expect(page.getByText("<b>Plain</b> text")).toBeVisible();
  await button(page, "I do not agree").click();
  await expect(page.getByText("return your submission")).toBeVisible();
  await page.reload();
  await expect(page.getByText("NO-THANKS")).toBeVisible();
  await expect(page.getByText(CODE)).toBeHidden();
  expect(await headcount(study)).toMatchObject({ joined: 0, declined: 1 });
});

test("withdrawing deletes the answers and the id", async ({ page }) => {
  const study = await createStudy(1);
  await page.goto(linkFor(study, "ada"));
  await consent(page);
  await button(page, "Withdraw from the study").click();
  await expectAccessible(page);
  await button(page, "Withdraw and delete").click();
  await expect(page.getByRole("heading", { name: "You have left the study" })).toBeVisible();
  expect(await headcount(study)).toMatchObject({ joined: 0, withdrawn: 1 });
  expect(await participants(study)).toEqual([]);
});

test("a full, paused or closed study says so, and a pause lets people carry on", async ({
  page,
}) => {
  const study = await createStudy(1, { cap: 1 });
  await page.goto(linkFor(study, "ada"));
  await expectStep(page, "consent");
  await page.goto(linkFor(study, "bo"));
  await expect(page.getByText("This study is full")).toBeVisible();
  await expectAccessible(page);

  await setState(study, "paused");
  await button(page, "Try again").click();
  await expect(page.getByText("This study is paused")).toBeVisible();
  await page.goto(linkFor(study, "ada"));
  await expectStep(page, "consent");

  await setState(study, "closed");
  await page.reload();
  await expect(page.getByRole("heading", { name: "This study is closed" })).toBeVisible();
  await page.goto("/study/nothing");
  await expect(page.getByText("There is no study at this address")).toBeVisible();
});

test("two people on one browser do not mix, and an id alone opens no record", async ({ page }) => {
  const study = await createStudy(1, { id_parameter: "worker", session_parameter: "visit" });
  await page.goto(`${study.url}?worker=ada&visit=1`);
  await consent(page);
  await page.goto(`${study.url}?worker=bo&visit=2`);
  await expectStep(page, "consent");
  await page.goto(`${study.url}?worker=ada`);
  await expect(page.getByText("already joined")).toBeVisible();

  // With its storage gone, this is as good as another browser.
  await page.evaluate(() => localStorage.clear());
  await page.goto(`${study.url}?worker=ada&visit=1`);
  await expectStep(page, "instructions");

  const people = await participants(study);
  expect(people.map(({ external_id }) => external_id)).toEqual(["ada", "bo"]);
  const params = { path: { ...about(study).params.path, participant: people[0]!.id } };
  const { url } = await call(() =>
    client().POST("/api/v1/studies/{study}/participants/{participant}/link", { params }),
  );
  await page.goto(url);
  await expectStep(page, "instructions");
});
