// A version never changes, but the addresses of its pictures expire after a day or two.
const FRESH_MS = 60 * 60 * 1000;

/** The query options shared by everything that is read from a version. */
export const ofVersion = (version: string, ...what: unknown[]) => ({
  queryKey: ["version", version, ...what],
  staleTime: FRESH_MS,
});
