import type { Schemas } from "@/api/client";

type Version = Pick<Schemas["Version"], "id" | "parent" | "mine">;

/** Where you left off: your newest version, or else the first. `history` is oldest first. */
export const latestOf = <V extends Version>(history: V[]) =>
  history.findLast((version) => version.mine) ?? history[0];

/** Without participants' personal models and what is built on them, which a withdrawal deletes. */
export function lasting<V extends Version & { kind: string }>(history: V[]) {
  const doomed = new Set<string | null>();
  for (const { id, parent, kind } of history) {
    if (kind === "personal" || doomed.has(parent)) doomed.add(id);
  }
  return history.filter(({ id }) => !doomed.has(id));
}

/** Where redo leads: back to a version that was undone, or else to your newest child. */
export function redoTarget<V extends Version>(history: V[], id: string, undone: string[]) {
  const children = history.filter((version) => version.parent === id);
  const undoneChild = undone.findLast((one) => children.some((child) => child.id === one));
  return children.findLast((child) => (undoneChild ? child.id === undoneChild : child.mine));
}

/** The history from top to bottom. A first child continues its line; later ones branch off. */
export function asTree<V extends Version>(history: V[]) {
  const known = new Set(history.map((version) => version.id));
  // A shared version's parent may be private; it then branches off the first version.
  const parentOf = ({ parent }: V) =>
    parent === null || known.has(parent) ? parent : history[0]!.id;
  const rows: { version: V; depth: number; branches: boolean }[] = [];
  const ahead = history.slice(0, 1).map((version) => ({ version, depth: 0, branches: false }));
  for (let row = ahead.pop(); row; row = ahead.pop()) {
    rows.push(row);
    const { version, depth } = row;
    const children = history.filter((child) => parentOf(child) === version.id);
    const first = children.find((child) => child.parent === version.id);
    if (first) ahead.push({ version: first, depth, branches: false });
    for (const child of children.reverse()) {
      if (child !== first) ahead.push({ version: child, depth: depth + 1, branches: true });
    }
  }
  return rows;
}
