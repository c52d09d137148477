import { type InfiniteData, infiniteQueryOptions, type QueryClient } from "@tanstack/react-query";
import { api, call, type Schemas } from "@/api/client";
import { byCursor, type Page } from "@/api/pages";
import type { operations } from "@/api/schema";
import { ofVersion } from "./keys";

type Query = NonNullable<operations["list_prototypes"]["parameters"]["query"]>;
export type Selection = Pick<Query, "order" | "search" | "class">;
type Pages = InfiniteData<Page<Schemas["Prototype"]>>;

// A short first page puts pictures on the screen sooner.
const FIRST_PAGE = 24;
const LATER_PAGES = 60;

const flatten = ({ pages }: Pages) => pages.flatMap((page) => page.items);

export const prototypesQuery = (version: string, selection: Selection) =>
  infiniteQueryOptions({
    ...ofVersion(version, "prototypes", selection),
    ...byCursor,
    queryFn: ({ pageParam: cursor }) => {
      const query = { ...selection, cursor, patches: 10, limit: cursor ? LATER_PAGES : FIRST_PAGE };
      return call(() =>
        api.GET("/api/v1/versions/{version}/prototypes", { params: { path: { version }, query } }),
      );
    },
    select: flatten,
  });

/** Naming changes nothing else, so the new version takes over the lists and the place in them. */
export function carryListsOver(
  cache: QueryClient,
  from: string,
  to: string,
  rename: Schemas["Rename"],
) {
  const named = (one: Schemas["Prototype"]) =>
    one.id === rename.prototype ? { ...one, name: rename.name || null } : one;
  const { queryKey } = ofVersion(from, "prototypes");
  for (const [key, data] of cache.getQueriesData<Pages>({ queryKey })) {
    const selection = key.at(-1) as Selection;
    if (!data || selection.search) continue;
    const pages = data.pages.map((page) => ({ ...page, items: page.items.map(named) }));
    cache.setQueryData<Pages>(ofVersion(to, "prototypes", selection).queryKey, { ...data, pages });
  }
}
