import type { Page } from "@playwright/test";
import type { Change } from "@/features/workbench/api/change-version";
import { call, client, expect, logIn } from "./test";

/** The first version of the shared model, by the model's name. */
export const ROOT = "creatures";
export const MARKUP = "<img src=x onerror=alert(1)><b>wing";

export type Api = ReturnType<typeof client>;

/** Log in as a new member, whose versions no other test sees. */
export async function enter(page: Page, path = `/v/${ROOT}`) {
  const body = { name: `Member ${crypto.randomUUID()}` };
  const { token } = await call(() => client().POST("/api/v1/members", { body }));
  await logIn(page, path, token);
  return client(token);
}

export async function prototypes(
  api: Api,
  version = ROOT,
  order: "importance" | "inconsistency" = "inconsistency",
) {
  const params = { path: { version }, query: { order, limit: 1000, patches: 10 } };
  return (await call(() => api.GET("/api/v1/versions/{version}/prototypes", { params }))).items;
}

/** Make a change through REST, and give the new version. */
export async function change(api: Api, version: string, body: Change) {
  const params = { path: { version }, query: { wait: 60 } };
  const job = await call(() => api.POST("/api/v1/versions/{version}/changes", { params, body }));
  expect(job.state).toBe("done");
  return job.result!.version;
}

export const openVersion = (page: Page) => new URL(page.url()).pathname.split("/")[2]!;

export const heading = (page: Page, name: string) =>
  page.getByRole("heading", { name, exact: true });

export const galleries = (page: Page, side?: string) =>
  (side ? page.getByRole("region", { name: side }) : page).getByRole("article");

export async function press(page: Page, ...keys: string[]) {
  for (const key of keys) await page.keyboard.press(key);
}
