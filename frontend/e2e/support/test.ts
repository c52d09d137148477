import AxeBuilder from "@axe-core/playwright";
import { test as base, expect, type Page } from "@playwright/test";
import createClient from "openapi-fetch";
import type { paths } from "@/api/schema";
import { executablePath, NO_CHROMIUM } from "./chromium";
import { server } from "./server";

export { call } from "@/api/call";
export { expect, server };

/** A typed REST client, to use as `call(() => api.GET(...))`. The owner's, by default. */
export const client = (token = server().token) =>
  createClient<paths>({ baseUrl: server().url, headers: { Authorization: `Bearer ${token}` } });

export const test = base.extend<{ faultless: void }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from it
  baseURL: async ({}, provide) => provide(executablePath && server().url),
  /** Any uncaught error or breach of the Content-Security-Policy fails the test. */
  faultless: [
    async ({ context }, provide) => {
      const faults: string[] = [];
      context.on("weberror", (event) => faults.push(event.error().message));
      context.on("console", (message) => {
        if (message.text().includes("Content Security Policy")) faults.push(message.text());
      });
      await provide();
      expect(faults).toEqual([]);
    },
    { auto: true },
  ],
});

/** Call this at the top of each spec. */
export const needsChromium = () => test.skip(!executablePath, NO_CHROMIUM);

/** Open `path` through the login link. */
export async function logIn(page: Page, path = "/", token = server().token) {
  await page.goto(`${path}#token=${token}`);
}

export async function expectAccessible(page: Page) {
  // The app has no frames, so axe needs no second page to gather results in.
  const { violations } = await new AxeBuilder({ page })
    .setLegacyMode()
    .options({ resultTypes: ["violations"] })
    .analyze();
  const serious = violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .map(({ id, nodes }) => `${id}: ${nodes[0]?.html} ${nodes[0]?.failureSummary}`);
  expect(serious).toEqual([]);
}
