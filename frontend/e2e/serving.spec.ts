import { expect, expectAccessible, logIn, needsChromium, server, test } from "./support/test";

needsChromium();

test("the login link opens the galleries and leaves no token in the address", async ({ page }) => {
  await logIn(page);
  await expect(page.getByRole("heading", { name: "Galleries" })).toBeVisible();
  expect(page.url()).not.toContain(server().token);
});

test("a wrong token is refused with the cause, and the right one logs in", async ({ page }) => {
  await logIn(page, "/", "wrong");
  await expect(page.getByRole("heading", { name: "Log in" })).toBeVisible();
  await expect(page.getByRole("alert")).toContainText("token");
  await expectAccessible(page);
  await page.getByLabel("Token").fill(server().token);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { name: "Galleries" })).toBeVisible();
});

test("the page is never cached, and its hashed assets are for good", async ({ request }) => {
  const index = await request.get("/any/page", { headers: { Accept: "text/html" } });
  expect(index.headers()["cache-control"]).toBe("no-store");
  expect(index.headers()["content-security-policy"]).toContain("default-src 'self'");
  const script = /\/assets\/[^"]+\.js/.exec(await index.text())![0];
  expect((await request.get(script)).headers()["cache-control"]).toContain("immutable");
});

test("unknown API paths and assets stay problem documents", async ({ request }) => {
  for (const path of ["/api/v1/nothing", "/api", "/assets/nothing.js"]) {
    const answer = await request.get(path, { headers: { Accept: "text/html" } });
    expect(answer.status()).toBe(404);
    expect(answer.headers()["content-type"]).toBe("application/problem+json");
  }
});

test("the API's docs still draw", async ({ page }) => {
  await page.goto("/docs");
  await expect(page.getByText("/api/v1/labeling-sessions").first()).toBeVisible();
});
