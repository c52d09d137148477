import { useShortcut } from "@/components/shortcuts/useShortcut";

/** Let the arrow keys move the focus among the page's `[data-cell]` elements, as they lie. */
export function useArrowKeys() {
  useShortcut("ArrowLeft", "Move left", () => move((cells, at) => cells[at - 1]));
  useShortcut("ArrowRight", "Move right", () => move((cells, at) => cells[at + 1]));
  useShortcut("ArrowUp", "Move up", () =>
    move((cells, at) => inNextRow(cells.slice(0, at + 1).reverse())),
  );
  useShortcut("ArrowDown", "Move down", () => move((cells, at) => inNextRow(cells.slice(at))));
}

function move(target: (cells: HTMLElement[], at: number) => HTMLElement | undefined) {
  const cells = [...document.querySelectorAll<HTMLElement>("main [data-cell]")];
  const focused = document.activeElement;
  let at = cells.findIndex((cell) => cell === focused);
  if (at < 0) at = cells.findIndex((cell) => cell.dataset.cell === "current");
  const next = at < 0 ? cells.find(isInView) : (target(cells, at) ?? cells[at]);
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "nearest" });
}

function isInView(cell: HTMLElement) {
  const covered = parseFloat(getComputedStyle(document.documentElement).getPropertyValue("--bar"));
  return cell.getBoundingClientRect().top >= covered;
}

/** The cell that lies straightest beyond the first one, in the nearest other row. */
function inNextRow([first, ...others]: HTMLElement[]) {
  const from = first!.getBoundingClientRect();
  const placed = others.map((cell) => ({ cell, box: cell.getBoundingClientRect() }));
  const level = (one: DOMRect, other: DOMRect) => Math.abs(one.top - other.top) < from.height / 2;
  const row = placed.find(({ box }) => !level(box, from))?.box;
  const aside = (box: DOMRect) => Math.abs(box.left - from.left);
  return placed
    .filter(({ box }) => row && level(box, row))
    .sort((one, other) => aside(one.box) - aside(other.box))[0]?.cell;
}
