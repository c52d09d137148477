import createClient from "openapi-fetch";
import type { components, paths } from "./schema";
import { token } from "./token";

export { call } from "./call";

export type Schemas = components["schemas"];

/** A typed client that sends whichever token `bearer` gives at the time. */
export function createApi(bearer: () => string | null) {
  const client = createClient<paths>();
  client.use({
    onRequest({ request }) {
      const value = bearer();
      if (value) request.headers.set("Authorization", `Bearer ${value}`);
    },
  });
  return client;
}

/** The client of whoever is logged in. Use it as `call(() => api.GET(...))`. */
export const api = createApi(token.get);
