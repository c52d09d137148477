import { defineConfig } from "@playwright/test";
import { launchOptions } from "./e2e/support/chromium";

export default defineConfig({
  testDir: "e2e",
  globalSetup: "./e2e/support/global-setup.ts",
  // The specs share one server, which needs the other core.
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  timeout: 90_000,
  expect: { timeout: 20_000 },
  reporter: "list",
  use: { launchOptions, viewport: { width: 1280, height: 800 }, screenshot: "only-on-failure" },
});
