import type { Page } from "@playwright/test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { call, expect, expectAccessible, needsChromium, server, test } from "./support/test";
import { type Api, change, enter, heading, press, ROOT } from "./support/workbench";

needsChromium();

const photo = () => readFileSync(join(server().photos, "train", "Pipkin", "000.jpg"));

async function drop(page: Page, content: Buffer) {
  const dataTransfer = await page.evaluateHandle(
    (bytes) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], "bird.jpg"));
      return transfer;
    },
    [...content],
  );
  await heading(page, "Explain").dispatchEvent("drop", { dataTransfer });
}

function predict(api: Api, version: string) {
  const form = new FormData();
  form.set("photo", new File([photo()], "bird.jpg"));
  const request = {
    params: { path: { version } },
    body: { photo: "" },
    bodySerializer: () => form,
  };
  return call(() => api.POST("/api/v1/versions/{version}/predictions", request));
}

test("a dropped photo gets a score sheet that adds up, beside the runner-up", async ({ page }) => {
  const api = await enter(page, `/v/${ROOT}/explain`);
  await expect(heading(page, "Drop or paste a photo here")).toBeVisible();
  await expectAccessible(page);
  await drop(page, Buffer.from("not a picture"));
  await expect(page.getByRole("alert")).toContainText(/picture|image|photo/i);

  await drop(page, photo());
  const expected = await predict(api, ROOT);
  const sheet = page.getByRole("region", { name: "Prediction" });
  await expect(sheet.getByRole("heading")).toHaveText(expected.label!);
  await expect(page.getByRole("img", { name: "bird.jpg" })).toBeVisible();
  await expect(page.getByRole("region", { name: "Runner-up" })).toContainText(
    expected.runner_up?.label ?? "No other class",
  );
  const parts = (await sheet.getByTestId("contribution").allTextContents()).map(Number);
  const score = Number(await sheet.getByTestId("score").textContent());
  expect(Math.abs(parts.reduce((sum, part) => sum + part) - score)).toBeLessThan(
    0.006 * (parts.length + 1),
  );
  await expectAccessible(page);
});

test("a model with no evidence left says that it abstains", async ({ page }) => {
  const api = await enter(page);
  let version = ROOT;
  for (let found; (found = await predict(api, version)).label;) {
    for (const { prototype } of found.evidence) {
      version = await change(api, version, { kind: "remove", prototype });
    }
  }
  await page.goto(`/v/${version}/explain`);
  const chooser = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: "Choose a photo" }).click();
  await (await chooser).setFiles({ name: "bird.jpg", mimeType: "image/jpeg", buffer: photo() });
  await expect(heading(page, "The model abstains")).toBeVisible();
  await expectAccessible(page);
});

test("misclassified test photos are explained one after another", async ({ page }) => {
  const api = await enter(page, `/v/${ROOT}/mistakes`);
  const params = { path: { version: ROOT } };
  const { items } = await call(() => api.GET("/api/v1/versions/{version}/mistakes", { params }));
  await expect(page.getByRole("listitem")).toHaveCount(items.length);
  await expectAccessible(page);
  await press(page, "ArrowDown", "Enter");
  await expect(page.getByRole("img", { name: items[0]!.photo })).toBeVisible();
  await expectAccessible(page);
  await press(page, "j");
  await expect(page.getByRole("img", { name: items[1]!.photo })).toBeVisible();
});
