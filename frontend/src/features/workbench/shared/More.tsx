import { Button } from "@/components/Button";
import { Notice } from "@/components/states";

export interface Paged {
  hasNextPage: boolean;
  isFetchingNextPage: boolean;
  error: Error | null;
  fetchNextPage: () => unknown;
}

/** The end of a list that goes on. */
export function More({ query, keys = "." }: { query: Paged; keys?: string }) {
  if (!query.hasNextPage) return null;
  return (
    <div className="more">
      {query.error && <Notice>{query.error.message}</Notice>}
      <Button keys={keys} busy={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
        Show more
      </Button>
    </div>
  );
}
