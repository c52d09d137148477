import type { Schemas } from "@/api/client";
import {
  call,
  client,
  expect,
  expectAccessible,
  logIn,
  needsChromium,
  server,
  test,
} from "./support/test";

needsChromium();

const node = { id: "a1b2c3d4", address: "gpu-1", cpus: 16, gpus: 2, starting: 0, problem: null };
const BUSY: Schemas["Cluster"] = {
  nodes: [
    {
      ...node,
      devices: [
        { gpu: "0", slots: 2, slots_in_use: 2 },
        { gpu: "1", slots: 2, slots_in_use: 1 },
      ],
    },
    { ...node, id: "e5f6a7b8", address: "gpu-2", devices: [], problem: "It sees no workspace." },
  ],
  missing: null,
  queues: [{ name: "changes", running: 3, waiting: 40, capacity: 2000 }],
  failures: [
    { job: "1", title: "birds", error: "The zip has no photos.", created: "2026-01-01T12:00Z" },
  ],
};

test("the owner sees the node, and a failure as it happens", async ({ page, request }) => {
  await logIn(page, "/models");
  await page.getByRole("link", { name: "Cluster" }).click();
  await expect(page.getByRole("progressbar", { name: /0 of 1 slot/ })).toBeVisible();
  await request.post("/api/v1/models?name=doomed", {
    headers: { Authorization: `Bearer ${server().token}` },
    data: "not a zip",
  });
  await expect(page.getByRole("row", { name: /doomed/ })).toContainText("zip");
  await expectAccessible(page);
});

test("it shows each GPU, what is missing, and when its figures are stale", async ({ page }) => {
  let json: Schemas["Cluster"] | null = BUSY;
  await page.route("**/api/v1/cluster", (route) =>
    json ? route.fulfill({ json }) : route.abort(),
  );
  await logIn(page, "/cluster");
  await expect(page.getByRole("definition")).toHaveText(["2", "4", "3 of 4", "40"]);
  await expect(page.getByRole("progressbar", { name: /GPU 1.*1 of 2 slots/ })).toBeVisible();
  await expect(page.getByRole("alert")).toHaveText("It sees no workspace.");
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    await expectAccessible(page);
  }
  json = { ...BUSY, nodes: [], missing: "No node offers a CPU or a GPU." };
  await expect(page.getByRole("alert")).toContainText("No node offers");
  json = null;
  await expect(page.getByText("These figures are out of date")).toBeVisible();
});

test("a member has no link to it, and is told why it does not open", async ({ page }) => {
  const { token } = await call(() =>
    client().POST("/api/v1/members", { body: { name: "Onlooker" } }),
  );
  await logIn(page, "/cluster", token);
  await expect(page.getByRole("heading", { name: /Only the workspace's owner/ })).toBeVisible();
  await expect(page.getByRole("link", { name: "Cluster" })).toHaveCount(0);
});
