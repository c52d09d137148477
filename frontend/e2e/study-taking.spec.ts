import {
  about,
  begin,
  button,
  CODE,
  createStudy,
  expectNoSidewaysScroll,
  expectStep,
  linkFor,
  mark,
  participants,
  PHONE,
  pressFor,
  PROLIFIC,
} from "./support/study";
import { call, client, expect, expectAccessible, needsChromium, test } from "./support/test";

needsChromium();

const ANSWERS = "**/api/v1/participant/steps/*";

test("reloads, a second tab and a dropped connection lose and double no answer", async ({
  page,
  context,
}) => {
  const study = await createStudy(2);
  const link = linkFor(study, "ada");
  await page.goto(link);
  await begin(page);

  await test.step("phase I survives a reload and Back, and a double press answers once", async () => {
    await expectStep(page, "judge");
    await page.reload();
    await page.goto("/healthz");
    await page.goBack();
    await button(page, "Yes, consistent").dblclick();
    await expect(page.getByText("Group 2 of 2")).toBeVisible();
  });

  await test.step("a tab that has fallen behind catches up, and changes nothing", async () => {
    const second = await context.newPage();
    await second.goto(link);
    await button(second, "No, inconsistent").click();
    await expectStep(second, "label");
    await second.close();
    await button(page, "Yes, consistent").click();
    await expectStep(page, "label");
  });

  await test.step("labels in progress survive a reload, and then an outage", async () => {
    await mark(page, "aaaab");
    await page.reload();
    await expect(page.getByRole("option", { name: "Picture 5: B" })).toBeVisible();
    await mark(page, "bbbbs");
    await context.setOffline(true);
    await button(page, "Continue").click();
    await expect(page.getByRole("alert")).toContainText("not saved yet");
    await expectStep(page, "label");
    await context.setOffline(false);
    await expectStep(page, "compare");
  });

  await test.step("an answer whose reply is lost is sent again", async () => {
    await page.route(ANSWERS, (route) => route.fetch().then(() => route.abort()), { times: 1 });
    await button(page, "Yes, more consistent").click();
    await expect(page.getByText("Comparison 2 of 2")).toBeVisible();
    await page.reload();
    await expect(page.getByText(CODE)).toBeHidden();
    await button(page, "No, it is not").click();
  });

  await expect(page.getByText(CODE)).toBeVisible();
  await expect(page.getByRole("link", { name: "Return" })).toHaveAttribute("href", PROLIFIC);
  expect(await participants(study)).toMatchObject([{ status: "completed", steps: 7, splits: 1 }]);
  const results = await call(() => client().GET("/api/v1/studies/{study}/results", about(study)));
  expect(results).toMatchObject({
    inconsistent: { mean: 0.5 },
    more_consistent: { mean: 0.5 },
    decisions: 2 + 10 + 2,
  });
});

test("a whole study works by keyboard at a phone's size, and every screen is accessible", async ({
  page,
}) => {
  const study = await createStudy(1, { attention_checks: 2 });
  const inspect = async (kind: string) => {
    await expectStep(page, kind);
    await expectNoSidewaysScroll(page);
    await expectAccessible(page);
  };
  // Buttons fade in, and axe would measure their contrast half way.
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.setViewportSize(PHONE);
  await page.goto(study.url);
  await expect(button(page, "Start")).toBeVisible();
  await expectAccessible(page);
  await page.keyboard.press("Enter");

  await inspect("consent");
  await expect(button(page, "I do not agree")).toBeEnabled();
  await expect(button(page, "I agree to take part")).toBeDisabled();
  for (const key of ["Tab", "Space", "Tab", "Enter"]) await page.keyboard.press(key);
  await inspect("instructions");
  await pressFor(page, "Show me the first group", "Enter");

  await inspect("check");
  for (let check = 0; check < 2; check++) {
    await expect(button(page, "Star")).toBeEnabled();
    const asked = await page.getByRole("heading").innerText();
    const options = await page.getByRole("main").getByRole("button").allTextContents();
    const key = options.find((option) => asked.includes(option.slice(0, -1)))!.at(-1)!;
    await Promise.all([page.waitForResponse(ANSWERS), page.keyboard.press(key)]);
  }
  await inspect("judge");
  await pressFor(page, "No, inconsistent", "n");

  await mark(page, "aaaaaaaaab");
  await inspect("label");
  await pressFor(page, "Continue", "Enter");
  await expect(page.getByRole("dialog")).toContainText("You marked 9 as A and 1 as B");
  await expectAccessible(page);
  await pressFor(page, "Change my marks", "c");
  await page.keyboard.press("ArrowRight");
  await mark(page, "b");

  // A split of the creatures is too quick to wait for, so the first replies say that it is not.
  await page.route("**/api/v1/participant/**", async (route) => {
    const step = (await (await route.fetch()).json()) as object;
    await route.fulfill({ json: { ...step, kind: "waiting", retry_seconds: 1 } });
  });
  await pressFor(page, "Continue", "Enter");
  await inspect("waiting");
  await page.unrouteAll({ behavior: "wait" });

  await inspect("compare");
  await pressFor(page, "Yes, more consistent", "y");
  await expect(page.getByText("Comparison 2 of 2")).toBeVisible();
  await pressFor(page, "No, it is not", "n");
  await inspect("done");
  const results = await call(() => client().GET("/api/v1/studies/{study}/results", about(study)));
  expect(results).toMatchObject({ completed: 1, labelling: { revised: 1 } });
});

test("answers wait for the pictures, nothing shifts, and one can go on without a split", async ({
  page,
}) => {
  const study = await createStudy(1);
  await page.route("**/api/v1/pictures/**", (route) => route.abort());
  await page.goto(linkFor(study, "ada"));
  await begin(page);
  await expect(page.getByText("Not loaded").first()).toBeVisible();
  const answer = button(page, "No, inconsistent");
  const place = await answer.boundingBox();
  // The step is asked for again after each round of failures, by when only pictures hold it back.
  for (let round = 0; round < 2; round++) await page.waitForResponse("**/participant/step");
  await expect(answer).toBeDisabled();
  await page.unrouteAll({ behavior: "wait" });
  await expect(answer).toBeEnabled();
  expect(await answer.boundingBox()).toEqual(place);

  await answer.click();
  await mark(page, "aaaaasssss");
  await button(page, "Continue").click();
  await button(page, "Go on anyway").click();
  await expect(page.getByText(CODE)).toBeVisible();
});

test("the participant's page loads no code of the workbench or the researcher", async ({
  page,
}) => {
  const assets: Promise<string>[] = [];
  page.on("response", (response) => {
    if (response.url().includes("/assets/")) assets.push(response.text());
  });
  await page.goto(linkFor(await createStudy(1), "ada"));
  await expectStep(page, "consent");
  const code = (await Promise.all(assets)).join();
  expect(code).toContain("/api/v1/participant/step");
  for (const foreign of [
    "/api/v1/versions",
    "/api/v1/models",
    "Log in",
    "/consensus",
    "prolific.com",
  ]) {
    expect(code.includes(foreign), foreign).toBe(false);
  }
});
