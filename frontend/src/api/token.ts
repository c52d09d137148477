import { createStore } from "./store";

const KEY = "yoursprotop.token";

/** The owner's or a member's token. Null until someone logs in. */
export const token = createStore(localStorage.getItem(KEY));

export function setToken(value: string | null) {
  if (value === null) localStorage.removeItem(KEY);
  else localStorage.setItem(KEY, value);
  token.set(value);
}

/** Log in from `/#token=TOKEN`, and take the token out of the address and the history. */
function takeTokenFromAddress() {
  const written = /^#token=(.+)$/.exec(location.hash)?.[1];
  if (!written) return;
  history.replaceState(history.state, "", location.pathname + location.search);
  // A token may hold "+" and "&", which a query string would read as a space and a separator.
  const escaped = written.replace(/[+&]/g, encodeURIComponent);
  setToken(new URLSearchParams(`token=${escaped}`).get("token"));
}

export function followLogins() {
  takeTokenFromAddress();
  addEventListener("hashchange", takeTokenFromAddress);
  addEventListener("storage", (event) => {
    if (event.key === KEY) token.set(event.newValue);
  });
}
