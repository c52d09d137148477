import { hasStatus } from "@/api/problem";
import { getLabeling } from "../api/get-labeling";
import { putLabels } from "../api/put-labels";
import { startLabeling } from "../api/start-labeling";
import type { Unsaved } from "./draft";
import { keepLabels } from "./label-keeper";

/** Take up this browser's labels for a prototype, or begin with none. */
export async function openLabeling(member: string, version: string, prototype: string) {
  // Every tab shares the session, and each has a draft of its own.
  const sessionKey = `yoursprotop.labeling.${member}.${version}.${prototype}`;
  const session = await sharedSession(sessionKey, () => startLabeling(version, prototype));

  const draftKey = `yoursprotop.unsaved.${session.id}`;
  const keeper = keepLabels(
    session,
    JSON.parse(sessionStorage.getItem(draftKey) ?? "null") as Unsaved | null,
    {
      read: () => getLabeling(session.id),
      write: (labels, revision) => putLabels(session.id, { labels, revision }),
      keep: (unsaved) => sessionStorage.setItem(draftKey, JSON.stringify(unsaved)),
    },
  );
  void keeper.save();
  return keeper;
}

async function sharedSession(key: string, start: () => ReturnType<typeof startLabeling>) {
  const known = localStorage.getItem(key);
  const resumed = await resume(known);
  if (resumed) return resumed;
  const started = await start();
  // A tab that opened at the same moment may have started one meanwhile.
  const latest = localStorage.getItem(key);
  const session = (latest !== known && (await resume(latest))) || started;
  localStorage.setItem(key, session.id);
  return session;
}

async function resume(session: string | null) {
  try {
    return session ? await getLabeling(session) : null;
  } catch (error) {
    if (hasStatus(error, 404)) return null;
    throw error;
  }
}
