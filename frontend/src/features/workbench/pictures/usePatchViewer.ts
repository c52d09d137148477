import { useCallback } from "react";
import { useNavigate } from "react-router";

export interface Viewed {
  version: string;
  prototype: string;
  patch: string;
}

/** The open patch is part of the address, over whichever page it was opened from. */
export function viewedIn(params: URLSearchParams): Viewed | null {
  const [version, prototype, patch] = params.get("patch")?.split("/") ?? [];
  return version && prototype && patch ? { version, prototype, patch } : null;
}

/** Gives a function that opens a patch in its photo, or closes it with null. */
export function usePatchViewer() {
  const navigate = useNavigate();
  return useCallback(
    (viewed: Viewed | null) => {
      const params = new URLSearchParams(location.search);
      const replace = params.has("patch");
      if (viewed) params.set("patch", [viewed.version, viewed.prototype, viewed.patch].join("/"));
      else params.delete("patch");
      const address = { pathname: location.pathname, search: params.toString() };
      void navigate(address, { replace, preventScrollReset: true });
    },
    [navigate],
  );
}
