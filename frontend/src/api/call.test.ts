import { afterEach, expect, test, vi } from "vitest";
import { call, waiting } from "./call";

const answer = (status: number, rest: object = {}, headers = {}) => ({
  response: new Response(null, { status, headers }),
  ...rest,
});

afterEach(() => void vi.useRealTimers());

test("a problem document's detail becomes the message", async () => {
  const refused = answer(422, { error: { detail: "Concept B has 1 patch." } });
  await expect(call(() => Promise.resolve(refused))).rejects.toMatchObject({
    message: "Concept B has 1 patch.",
    status: 422,
  });
});

test("an answer that is no problem document still names its status", async () => {
  const refused = answer(502, { error: "<html>Bad gateway</html>" });
  await expect(call(() => Promise.resolve(refused))).rejects.toThrow("status 502");
});

test("no answer at all is said in words", async () => {
  const lost = () => Promise.reject(new TypeError("Failed to fetch"));
  await expect(call(lost)).rejects.toThrow("cannot be reached");
});

test("a busy server is asked again only after the time that it names", async () => {
  vi.useFakeTimers();
  const request = vi
    .fn<() => Promise<ReturnType<typeof answer>>>()
    .mockResolvedValueOnce(answer(429, {}, { "Retry-After": "3" }))
    .mockResolvedValueOnce(answer(200, { data: "done" }));
  const result = call(request);
  await vi.advanceTimersByTimeAsync(2900);
  expect([request.mock.calls.length, waiting.get()]).toEqual([1, 1]);
  await vi.advanceTimersByTimeAsync(100);
  expect([await result, waiting.get()]).toEqual(["done", 0]);
});
