import type { Schemas } from "@/api/client";

export type Labels = Schemas["LabelingSession"]["labels"];

/** Patches to their new labels; null takes a label away. */
export type Marks = Record<string, string | null>;

/** This tab's changes that the server does not have yet, each with the label it replaces. */
export type Draft = Record<string, { from: string | null; to: string | null }>;

export function applied(saved: Labels, draft: Draft): Labels {
  const labels = { ...saved };
  for (const [patch, { to }] of Object.entries(draft)) {
    if (to === null) delete labels[patch];
    else labels[patch] = to;
  }
  return labels;
}

/** The draft that turns `saved` into `wanted`. */
export function between(saved: Labels, wanted: Labels): Draft {
  const patches = Object.keys({ ...saved, ...wanted }).filter((one) => saved[one] !== wanted[one]);
  return Object.fromEntries(
    patches.map((one) => [one, { from: saved[one] ?? null, to: wanted[one] ?? null }]),
  );
}

export function marked(labels: Labels, marks: Marks): Labels {
  const changes = Object.entries(marks).map(([patch, to]) => [patch, { from: null, to }] as const);
  return applied(labels, Object.fromEntries(changes));
}

/** What a tab needs to carry on after a reload. */
export interface Unsaved {
  /** What the drafts start from. */
  saved: Pick<Schemas["LabelingSession"], "labels" | "revision">;
  draft: Draft;
  /** The drafts sent with no answer. The server may have stored any one of them. */
  sent: Draft[];
}

export const same = (one: Labels, other: Labels) => !Object.keys(between(one, other)).length;

/** Move on to the server's newer labels. `clashes` is null if they are this tab's own. */
export function caughtUp({ saved, draft, sent }: Unsaved, latest: Labels) {
  return sent.some((one) => same(applied(saved.labels, one), latest))
    ? { draft: between(latest, applied(saved.labels, draft)), sent: [], clashes: null }
    : { ...rebased(draft, latest), sent: [] };
}

/** Carry a draft over to labels saved elsewhere. Where both changed a patch, theirs stays. */
function rebased(draft: Draft, saved: Labels) {
  const open = Object.entries(draft).filter(([patch, { to }]) => (saved[patch] ?? null) !== to);
  const kept = open.filter(([patch, { from }]) => (saved[patch] ?? null) === from);
  return { draft: Object.fromEntries(kept), clashes: open.length - kept.length };
}
