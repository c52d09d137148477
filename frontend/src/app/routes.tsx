import type { RouteObject } from "react-router";
import { Loading } from "@/components/states";
import { Crashed, NotFound } from "./fallbacks";
import { participantRoute, researcherRoutes } from "./study-routes";
import { workbenchRoutes } from "./workbench-routes";

// Every page loads lazily, so a page that needs no login gets none of the others' code.

/** Pages that need no login. Each brings its own `<main>`. */
const open: RouteObject[] = [participantRoute];

const clusterRoute: RouteObject = {
  path: "cluster",
  lazy: async () => ({ Component: (await import("@/features/cluster/ClusterPage")).ClusterPage }),
};

/** Pages inside the shell, which asks for a login first. */
const signedIn: RouteObject[] = [...workbenchRoutes, ...researcherRoutes, clusterRoute];

export const routes: RouteObject[] = [
  {
    ErrorBoundary: Crashed,
    HydrateFallback: Loading,
    children: [
      ...open,
      {
        lazy: async () => ({ Component: (await import("./Shell")).Shell }),
        children: [...signedIn, { path: "*", Component: NotFound }],
      },
    ],
  },
];
