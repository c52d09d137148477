import type { Schemas } from "@/api/client";
import { hasStatus } from "@/api/problem";
import { createStore } from "@/api/store";
import {
  applied,
  between,
  caughtUp,
  type Labels,
  marked,
  type Marks,
  same,
  type Unsaved,
} from "./draft";

type Session = Schemas["LabelingSession"];

export interface Backing {
  read: () => Promise<Session>;
  write: (labels: Labels, revision: number) => Promise<Session>;
  /** Holds the draft across a reload. */
  keep: (unsaved: Unsaved) => void;
}

interface State extends Unsaved {
  saved: Session;
  error: Error | null;
  /** Set once another tab's labels have come in: on how many patches the two disagreed. */
  clashes: number | null;
}

export type LabelKeeper = ReturnType<typeof keepLabels>;

/** Shows each label at once and saves it behind, one request at a time, never losing one. */
export function keepLabels(session: Session, kept: Unsaved | null, backing: Backing) {
  const { draft, sent, clashes } =
    kept && kept.saved.revision !== session.revision
      ? caughtUp(kept, session.labels)
      : { draft: {}, sent: [], ...kept, clashes: null };
  const state = createStore<State>({
    saved: session,
    draft,
    sent,
    error: null,
    clashes: clashes || null,
  });
  const labels = () => applied(state.get().saved.labels, state.get().draft);
  const undoable: Marks[] = [];
  let saving: Promise<boolean> | null = null;

  function update(changes: Partial<State>) {
    state.set({ ...state.get(), ...changes });
    const { saved, draft, sent } = state.get();
    backing.keep({ saved: { labels: saved.labels, revision: saved.revision }, draft, sent });
  }

  async function takeInOthers() {
    const saved = await backing.read();
    if (saved.revision > state.get().saved.revision) {
      update({ saved, ...caughtUp(state.get(), saved.labels) });
    }
  }

  function noteSending() {
    const { saved, draft, sent } = state.get();
    const others = sent.filter((one) => !same(applied(saved.labels, one), labels()));
    update({ sent: [...others, draft] });
  }

  async function drain() {
    // An undo can empty the draft while the server holds what was undone.
    while (Object.keys(state.get().draft).length || state.get().sent.length) {
      try {
        noteSending();
        const saved = await backing.write(labels(), state.get().saved.revision);
        // Labels given while the request was on its way make the next draft.
        update({ saved, draft: between(saved.labels, labels()), sent: [], error: null });
      } catch (error) {
        if (!hasStatus(error, 409)) throw error;
        await takeInOthers();
      }
    }
  }

  /** Resolves to whether the server now has every label. */
  function save() {
    saving ??= drain()
      .then(
        () => null,
        (error: Error) => error,
      )
      .then((error) => {
        saving = null;
        update({ error });
        return error === null;
      });
    return saving;
  }

  function apply(marks: Marks) {
    update({ draft: between(state.get().saved.labels, marked(labels(), marks)), clashes: null });
    void save();
  }

  function mark(marks: Marks) {
    const before = labels();
    undoable.push(Object.fromEntries(Object.keys(marks).map((one) => [one, before[one] ?? null])));
    apply(marks);
  }

  function undo() {
    const marks = undoable.pop();
    if (marks) apply(marks);
  }

  return { state, mark, undo, save, takeInOthers };
}
