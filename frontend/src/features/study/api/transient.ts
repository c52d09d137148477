import { ApiError } from "@/api/problem";

const GIVE_UP_MS = 15_000;
const LONGEST_PAUSE_MS = 4000;

/** A connection that drops without a word would otherwise hang for minutes. */
export const deadline = () => AbortSignal.timeout(GIVE_UP_MS);

export const isRefusal = (error: unknown): error is ApiError =>
  error instanceof ApiError && error.status >= 400 && error.status < 500 && error.status !== 429;

/** Every participant's request is safe to repeat, so only a refusal ends the trying. */
export const persistently = {
  retry: (_tries: number, error: Error) => !isRefusal(error),
  retryDelay: (tries: number) => Math.min(500 * 2 ** tries, LONGEST_PAUSE_MS),
};
