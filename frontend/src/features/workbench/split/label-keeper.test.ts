import { expect, test } from "vitest";
import { ApiError } from "@/api/problem";
import type { Labels, Unsaved } from "./draft";
import { keepLabels } from "./label-keeper";

/** A labeling session's rules, as the REST API states them. */
function fakeServer() {
  const server = {
    down: false,
    losesAnswers: false,
    kept: null as Unsaved | null,
    session: {
      id: "s",
      version: "v",
      prototype: "1",
      patches: [],
      suggested: {},
      labels: {} as Labels,
      revision: 0,
    },
    openTab: (kept: Unsaved | null = null) =>
      keepLabels(server.session, kept, {
        read: () => Promise.resolve(server.session),
        keep: (latest) => (server.kept = latest),
        write: async (labels, revision) => {
          await Promise.resolve();
          if (server.down) throw ApiError.unreachable();
          if (revision !== server.session.revision) throw new ApiError("Changed elsewhere.", 409);
          server.session = { ...server.session, labels, revision: revision + 1 };
          if (server.losesAnswers) throw ApiError.unreachable();
          return server.session;
        },
      }),
  };
  return server;
}

test("labels given while a request is on its way all arrive", async () => {
  const server = fakeServer();
  const tab = server.openTab();
  tab.mark({ 1: "A", 2: "A" });
  tab.mark({ 2: null });
  tab.mark({ 3: "B" });
  expect(await tab.save()).toBe(true);
  expect(server.session.labels).toEqual({ 1: "A", 3: "B" });
});

test("labels that could not be saved outlive a reload", async () => {
  const server = fakeServer();
  server.down = true;
  const tab = server.openTab();
  tab.mark({ 1: "A" });
  expect(await tab.save()).toBe(false);
  server.down = false;
  await server.openTab(server.kept).save();
  expect(server.session.labels).toEqual({ 1: "A" });
});

test("two tabs' labels add up, and the first to label a patch keeps it", async () => {
  const server = fakeServer();
  const [first, second] = [server.openTab(), server.openTab()];
  first.mark({ 1: "A", 2: "A" });
  await first.save();
  second.mark({ 2: "B", 3: "B" });
  await second.save();
  expect(server.session.labels).toEqual({ 1: "A", 2: "A", 3: "B" });
  expect(second.state.get().clashes).toBe(1);
});

test("undo takes back one step at a time", async () => {
  const server = fakeServer();
  const tab = server.openTab();
  tab.mark({ 1: "A" });
  tab.mark({ 1: "B", 2: "B" });
  tab.undo();
  await tab.save();
  expect(server.session.labels).toEqual({ 1: "A" });
});

async function afterLostAnswer() {
  const server = fakeServer();
  const tab = server.openTab();
  server.losesAnswers = true;
  tab.mark({ 1: "A" });
  expect(await tab.save()).toBe(false);
  server.losesAnswers = false;
  return { server, tab };
}

test("a correction replaces a label whose answer was lost", async () => {
  const { server, tab } = await afterLostAnswer();
  tab.mark({ 1: "B" });
  expect(await tab.save()).toBe(true);
  expect(server.session.labels).toEqual({ 1: "B" });
  expect(tab.state.get().clashes).toBeNull();
});

test("undo takes back a label whose answer was lost", async () => {
  const { server, tab } = await afterLostAnswer();
  tab.undo();
  await tab.save();
  expect(server.session.labels).toEqual({});
});

test.each([
  ["B", { 1: "B" }],
  [null, {}],
])("a change to %s after a lost answer outlives a reload", async (label, expected) => {
  const { server, tab } = await afterLostAnswer();
  server.down = true;
  tab.mark({ 1: label });
  await tab.save();
  server.down = false;
  const reloaded = server.openTab(server.kept);
  await reloaded.save();
  expect(server.session.labels).toEqual(expected);
  expect(reloaded.state.get().clashes).toBeNull();
});
