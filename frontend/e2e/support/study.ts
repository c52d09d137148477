import type { Page } from "@playwright/test";
import { setTimeout } from "node:timers/promises";
import type { components } from "@/api/schema";
import { call, client, expect } from "./test";

type Schemas = components["schemas"];
type Study = Schemas["Study"];

export const CODE = "C0DE 7&1";
export const PROLIFIC = "https://app.prolific.com/submissions/complete?cc=C0DE%207%261";
export const PHONE = { width: 375, height: 667 };

/** A study of `galleries` of the creatures' prototypes, whether or not the detector flags them. */
export async function createStudy(galleries: number, settings: Partial<Schemas["NewStudy"]> = {}) {
  const { items } = await call(() =>
    client().GET("/api/v1/versions/{version}/prototypes", {
      params: { path: { version: "creatures" }, query: { order: "inconsistency", limit: 100 } },
    }),
  );
  const prototypes = items.filter(({ photos }) => photos >= 10).slice(0, galleries);
  const body = {
    name: "Creatures",
    version: "creatures",
    completion_code: CODE,
    prototypes: prototypes.map(({ id }) => id),
    ...settings,
  };
  return call(() => client().POST("/api/v1/studies", { body }));
}

export const linkFor = ({ url }: Study, id: string, session = `session-of-${id}`) =>
  `${url}?${new URLSearchParams({ PROLIFIC_PID: id, STUDY_ID: "any", SESSION_ID: session })}`;

export const about = ({ id }: Study) => ({ params: { path: { study: id } } });

export const setState = (study: Study, state: Study["state"]) =>
  call(() => client().PATCH("/api/v1/studies/{study}", { ...about(study), body: { state } }));

export const participants = async (study: Study) =>
  (await call(() => client().GET("/api/v1/studies/{study}/participants", about(study)))).items;

export const headcount = async (study: Study) =>
  (await call(() => client().GET("/api/v1/studies/{study}", about(study)))).people;

/** One person takes the study over REST: they halve every gallery, and like every result. */
export async function takePart(study: string) {
  const joining = { params: { path: { study } }, body: { external_id: "ada" } };
  const { token } = await call(() =>
    client().POST("/api/v1/studies/{study}/participants", joining),
  );
  const api = client(token);
  for (;;) {
    const step = await call(() => api.GET("/api/v1/participant/step"));
    if (step.kind === "done") return;
    if (step.kind === "waiting") {
      await setTimeout(step.retry_seconds * 1000);
      continue;
    }
    let answer: Schemas["Reply"]["answer"] = step.kind === "judge" ? "inconsistent" : true;
    if (step.kind === "label") {
      answer = Object.fromEntries(step.patches.map(({ id }, place) => [id, place % 2 ? "A" : "B"]));
    }
    const reply = { params: { path: { step: step.id } }, body: { answer } };
    await call(() => api.PUT("/api/v1/participant/steps/{step}", reply));
  }
}

export const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });

export const expectStep = (page: Page, kind: string) =>
  expect(page.getByRole("main")).toHaveAttribute("data-step", kind);

/** Press a button's key, once the button takes presses. */
export async function pressFor(page: Page, name: string, key: string) {
  await expect(button(page, name)).toBeEnabled();
  await page.keyboard.press(key);
}

export async function consent(page: Page) {
  await page.getByRole("checkbox").check();
  await button(page, "I agree to take part").click();
  await expectStep(page, "instructions");
}

export async function begin(page: Page) {
  await consent(page);
  await button(page, "Show me the first group").click();
}

/** Mark pictures in turn: "a", "b", or "s" for Something else. */
export async function mark(page: Page, keys: string) {
  await expect(button(page, "Mark A")).toBeEnabled();
  await page.keyboard.type(keys);
}

export async function expectNoSidewaysScroll(page: Page) {
  const spare = await page.evaluate(() => innerWidth - document.documentElement.scrollWidth);
  expect(spare).toBeGreaterThanOrEqual(0);
}
