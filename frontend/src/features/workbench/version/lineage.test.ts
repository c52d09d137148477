import { expect, test } from "vitest";
import { asTree, lasting, latestOf, redoTarget } from "./lineage";

const history = [
  { id: "root", parent: null, mine: false },
  { id: "a", parent: "root", mine: true },
  { id: "a2", parent: "a", mine: true },
  { id: "b", parent: "root", mine: true },
  { id: "theirs", parent: "private", mine: false },
];

test("a model opens at your own newest version, not at someone else's", () => {
  expect(latestOf(history)?.id).toBe("b");
  expect(latestOf(history.filter(({ mine }) => !mine))?.id).toBe("root");
});

test("redo returns along the branch that was undone", () => {
  expect(redoTarget(history, "root", ["b", "a2", "a"])?.id).toBe("a");
  expect(redoTarget(history, "root", [])?.id).toBe("b");
  expect(redoTarget(history, "b", ["a"])).toBeUndefined();
});

test("branches sit under their fork, even when a parent is private", () => {
  const rows = asTree(history).map(({ version, depth }) => `${depth} ${version.id}`);
  expect(rows).toEqual(["0 root", "1 b", "1 theirs", "0 a", "0 a2"]);
});

test("a personal model does not last, nor does what is built on it", () => {
  const kinds = history.map((one) => ({ ...one, kind: one.id === "a" ? "personal" : "split" }));
  expect(lasting(kinds).map(({ id }) => id)).toEqual(["root", "b", "theirs"]);
});
