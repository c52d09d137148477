import { api, call } from "@/api/client";
import type { paths } from "@/api/schema";
import type { Cohort } from "./keys";

type FileIn<Path> = Path extends `/api/v1/studies/{study}/${infer Name}.${infer Suffix}`
  ? `${Name}.${Suffix}`
  : never;
export type ExportFile = FileIn<keyof paths>;

/** The server names the file, and marks a dry run's as simulated. */
export async function downloadExport(study: string, file: ExportFile, cohort: Cohort) {
  let name: string = file;
  const content = await call(async () => {
    const outcome = await api.GET(`/api/v1/studies/{study}/${file}`, {
      params: { path: { study }, query: { cohort } },
      parseAs: "blob",
    });
    const disposition = outcome.response.headers.get("Content-Disposition") ?? "";
    name = /filename="(.+)"/.exec(disposition)?.[1] ?? name;
    return outcome;
  });
  return { content, name };
}
