import { waiting } from "@/api/call";
import { createStore, useStore } from "@/api/store";

const SHOWN_MS = 5000;
const message = createStore<string | null>(null);
let timer: number | undefined;

/** Say briefly that something was done. A failure belongs in a `Notice`, which stays. */
export function toast(text: string) {
  message.set(text);
  clearTimeout(timer);
  timer = window.setTimeout(() => message.set(null), SHOWN_MS);
}

export function Toasts() {
  const text = useStore(message);
  const busy = useStore(waiting) > 0;
  return (
    <div className="toasts" role="status">
      {busy && <p>The server is busy. Waiting to try again…</p>}
      {text && <p>{text}</p>}
    </div>
  );
}
