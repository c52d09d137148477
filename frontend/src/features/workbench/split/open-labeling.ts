import { hasStatus } from "@/api/problem";
import { getLabeling } from "../api/get-labeling";
import { putLabels } from "../api/put-labels";
import { startLabeling } from "../api/start-labeling";
import type { Draft } from "./draft";
import { keepLabels } from "./label-keeper";

/** Take up this browser's labels for a prototype, or begin with none. */
export async function openLabeling(member: string, version: string, prototype: string) {
  // Every tab shares the session, and each has a draft of its own.
  const sessionKey = `yoursprotop.labeling.${member}.${version}.${prototype}`;
  const session =
    (await resume(localStorage.getItem(sessionKey))) ?? (await startLabeling(version, prototype));
  localStorage.setItem(sessionKey, session.id);

  const draftKey = `yoursprotop.draft.${session.id}`;
  const keeper = keepLabels(
    session,
    JSON.parse(sessionStorage.getItem(draftKey) ?? "{}") as Draft,
    {
      read: () => getLabeling(session.id),
      write: (labels, revision) => putLabels(session.id, { labels, revision }),
      keep: (draft) => sessionStorage.setItem(draftKey, JSON.stringify(draft)),
    },
  );
  void keeper.save();
  return keeper;
}

async function resume(session: string | null) {
  try {
    return session ? await getLabeling(session) : null;
  } catch (error) {
    if (hasStatus(error, 404)) return null;
    throw error;
  }
}
