import { expect, test, vi } from "vitest";
import type { Schemas } from "@/api/client";
import { runChange } from "./run-change";

vi.mock("@/api/client", () => ({ call: () => Promise.reject(new Error("Unreachable.")) }));

test("a change keeps its key until its job is seen to end", async () => {
  const keys: string[] = [];
  const attempt = (request: string, state?: string) =>
    runChange(request, (header) => {
      keys.push(header["Idempotency-Key"]);
      return state
        ? Promise.resolve({ state } as Schemas["Job"])
        : Promise.reject(new Error("Lost."));
    }).catch(() => null);
  await attempt("merge");
  await attempt("rename");
  await attempt("merge", "running");
  await attempt("merge", "failed");
  await attempt("merge");
  expect(keys.map((key) => keys.indexOf(key))).toEqual([0, 1, 0, 0, 4]);
});
