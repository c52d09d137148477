import { afterEach, expect, test, vi } from "vitest";
import { openLabeling } from "./open-labeling";

vi.mock("../api/put-labels", () => ({ putLabels: vi.fn() }));
vi.mock("../api/get-labeling", () => ({
  getLabeling: (id: string) => Promise.resolve({ id, labels: {}, revision: 0 }),
}));
vi.mock("../api/start-labeling", () => {
  let started = 0;
  return { startLabeling: () => Promise.resolve({ id: `s${++started}`, labels: {}, revision: 0 }) };
});
afterEach(() => vi.unstubAllGlobals());

test("two tabs that open together share one session", async () => {
  const items = new Map<string, string>();
  const storage = {
    getItem: (key: string) => items.get(key) ?? null,
    setItem: items.set.bind(items),
  };
  vi.stubGlobal("localStorage", storage);
  vi.stubGlobal("sessionStorage", storage);
  const tabs = await Promise.all([openLabeling("m", "v", "1"), openLabeling("m", "v", "1")]);
  expect(tabs.map((tab) => tab.state.get().saved.id)).toEqual(["s1", "s1"]);
});
