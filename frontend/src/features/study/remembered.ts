/** A value in this browser's storage. It outlives a reload, and other tabs see it. */
export function remembered<T>(...name: (string | null)[]) {
  const key = `yoursprotop.study.${JSON.stringify(name)}`;
  return {
    get: () => JSON.parse(localStorage.getItem(key) ?? "null") as T | null,
    set: (value: T) => localStorage.setItem(key, JSON.stringify(value)),
    forget: () => localStorage.removeItem(key),
  };
}

/** Labels that are not sent yet, with the step that they are for. */
export const unsentLabels = (token: string) =>
  remembered<{ step: string; labels: Record<string, string> }>("labels", token);
