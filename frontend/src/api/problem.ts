import type { operations } from "./schema";

type Problem = operations["get_me"]["responses"]["default"]["content"]["application/problem+json"];

/** A request that failed. The message is the cause, in words fit to show. */
export class ApiError extends Error {
  /** `status` is 0 when no answer came. */
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }

  static unreachable() {
    return new ApiError("The server cannot be reached. Check that it is running.", 0);
  }

  /** A proxy in between may answer with something other than a problem document. */
  static of(status: number, body: unknown) {
    const detail = (body as Partial<Problem> | null | undefined)?.detail;
    const said = typeof detail === "string" ? detail : `The server answered with status ${status}.`;
    return new ApiError(said, status);
  }
}

export const hasStatus = (error: unknown, status: number) =>
  error instanceof ApiError && error.status === status;
