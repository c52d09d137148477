import { queryOptions } from "@tanstack/react-query";
import { call, createApi } from "@/api/client";
import { deadline, persistently } from "./transient";

const getInvitation = (study: string) =>
  call(() =>
    createApi(() => null).GET("/api/v1/studies/{study}/invitation", {
      params: { path: { study } },
      signal: deadline(),
    }),
  );

export type Invitation = Awaited<ReturnType<typeof getInvitation>>;

export const invitationQuery = (study: string) =>
  queryOptions({
    ...persistently,
    queryKey: ["invitation", study],
    queryFn: () => getInvitation(study),
    refetchOnWindowFocus: false,
  });
