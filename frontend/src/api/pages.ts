const LARGEST_PAGE = 1000;

export interface Page<T> {
  items: T[];
  next: string | null;
}

/** A whole list, page after page. */
export async function allPages<T>(
  page: (query: { limit: number; cursor?: string }) => Promise<Page<T>>,
) {
  const items: T[] = [];
  let cursor: string | undefined;
  do {
    const found = await page({ limit: LARGEST_PAGE, cursor });
    items.push(...found.items);
    cursor = found.next ?? undefined;
  } while (cursor);
  return items;
}

/** The options that an infinite query needs to follow `next`. */
export const byCursor = {
  initialPageParam: undefined as string | undefined,
  getNextPageParam: (page: { next: string | null }) => page.next ?? undefined,
};
