import { MutationCache, QueryCache, QueryClient } from "@tanstack/react-query";
import { hasStatus } from "./problem";
import { token } from "./token";

/** A revoked token shows in any request; asking who we are then brings up the login page. */
function checkLogin(error: Error) {
  if (hasStatus(error, 401) && queryClient.getQueryState(["me"])?.status === "success") {
    void queryClient.invalidateQueries({ queryKey: ["me"] }, { cancelRefetch: false });
  }
}

// The server is often on this very machine, so the browser's idea of being offline is no guide.
export const queryClient: QueryClient = new QueryClient({
  queryCache: new QueryCache({ onError: checkLogin }),
  mutationCache: new MutationCache({ onError: checkLogin }),
  defaultOptions: {
    queries: { networkMode: "always", retry: (tries, error) => hasStatus(error, 0) && tries < 1 },
    mutations: { networkMode: "always" },
  },
});

// One person's private versions must not stay on screen for the next.
token.subscribe(() => queryClient.clear());
