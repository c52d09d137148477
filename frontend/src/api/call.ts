import { ApiError } from "./problem";
import { createStore } from "./store";

const BUSY = 429;
const MOST_TRIES = 60;

/** How many requests are waiting out a busy server. */
export const waiting = createStore(0);

interface Outcome<T> {
  data?: T;
  error?: unknown;
  response: Response;
}

/** The request's data, or an `ApiError`. A busy server is asked again when it says to. */
export async function call<T>(request: () => Promise<Outcome<T>>): Promise<T> {
  let outcome = await send(request);
  if (outcome.response.status === BUSY) {
    waiting.set(waiting.get() + 1);
    try {
      for (let tries = 1; outcome.response.status === BUSY && tries < MOST_TRIES; tries++) {
        const seconds = Number(outcome.response.headers.get("Retry-After")) || 1;
        await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
        outcome = await send(request);
      }
    } finally {
      waiting.set(waiting.get() - 1);
    }
  }
  if (!outcome.response.ok) throw ApiError.of(outcome.response.status, outcome.error);
  return outcome.data as T;
}

async function send<T>(request: () => Promise<Outcome<T>>) {
  try {
    return await request();
  } catch (error) {
    throw error instanceof TypeError ? ApiError.unreachable() : error;
  }
}
