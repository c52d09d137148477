import type { RouteObject } from "react-router";

const load = () => import("@/features/results/pages");

const page = (name: keyof Awaited<ReturnType<typeof load>>) => ({
  lazy: async () => ({ Component: (await load())[name] }),
});

export const participantRoute: RouteObject = {
  path: "study/:study",
  lazy: async () => ({ Component: (await import("@/features/study/StudyPage")).StudyPage }),
};

export const researcherRoutes: RouteObject[] = [
  { path: "studies", ...page("StudiesPage") },
  { path: "studies/new", ...page("NewStudyPage") },
  {
    path: "studies/:study",
    ...page("StudyFrame"),
    children: [
      { index: true, ...page("OverviewPage") },
      { path: "participants", ...page("ParticipantsPage") },
      { path: "results", ...page("ResultsPage") },
      { path: "edit", ...page("EditStudyPage") },
    ],
  },
];
