import type { RouteObject } from "react-router";

// One chunk for the whole workbench: after the first screen, no view waits for code.
const load = () => import("@/features/workbench/pages");

const page = (name: keyof Awaited<ReturnType<typeof load>>) => ({
  lazy: async () => ({ Component: (await load())[name] }),
});

export const workbenchRoutes: RouteObject[] = [
  { index: true, ...page("Home") },
  { path: "v", ...page("Resume") },
  {
    path: "v/:version",
    ...page("VersionFrame"),
    children: [
      { index: true, ...page("GalleriesPage") },
      { path: "prototypes/:prototype", ...page("PrototypePage") },
      { path: "prototypes/:prototype/split", ...page("SplitPage") },
      { path: "classes", ...page("ClassesPage") },
      { path: "duplicates", ...page("DuplicatesPage") },
      { path: "explain", ...page("ExplainPage") },
      { path: "mistakes", ...page("MistakesPage") },
      { path: "mistakes/:photo", ...page("MistakePage") },
      { path: "history", ...page("HistoryPage") },
      { path: "compare/:before", ...page("ComparisonPage") },
    ],
  },
  { path: "models", ...page("ModelsPage") },
  { path: "models/fits/:job", ...page("FitPage") },
  { path: "models/:model", ...page("ModelPage") },
  { path: "models/:model/latest", ...page("LatestOfModel") },
  { path: "members", ...page("MembersPage") },
];
