import { CircleAlert, LoaderCircle, type LucideIcon, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "./Button";

export function Loading({ children = "Loading" }: { children?: string }) {
  return (
    <div className="state loading" role="status">
      <LoaderCircle className="spin" aria-hidden />
      {children}
    </div>
  );
}

interface EmptyProps {
  title: string;
  icon?: LucideIcon;
  level?: 1 | 2;
  children?: ReactNode;
}

export function Empty({ title, icon: Icon = SearchX, level = 2, children }: EmptyProps) {
  const Heading = `h${level}` as const;
  return (
    <div className="state">
      <Icon size={32} strokeWidth={1.5} aria-hidden />
      <Heading>{title}</Heading>
      {children}
    </div>
  );
}

/** In place of something that could not be loaded. */
export function Failed({ error, retry }: { error: unknown; retry: () => unknown }) {
  return (
    <div role="alert">
      <Empty icon={CircleAlert} title="This could not be loaded">
        <p>{error instanceof Error ? error.message : "Something went wrong."}</p>
        <Button keys="Shift+R" onClick={() => void retry()}>
          Try again
        </Button>
      </Empty>
    </div>
  );
}

/** Beside something that stays on screen, such as a form whose request failed. */
export function Notice({ children, action }: { children: ReactNode; action?: ReactNode }) {
  return (
    <div className="notice" role="alert">
      <CircleAlert size={18} aria-hidden />
      <p>{children}</p>
      {action}
    </div>
  );
}

interface LoadedProps<T> {
  query: { data: T | undefined; error: Error | null; refetch: () => unknown };
  placeholder?: ReactNode;
  children: (data: T) => ReactNode;
}

/** A query's data, or its loading or failed state. */
export function Loaded<T>({ query, placeholder = <Loading />, children }: LoadedProps<T>) {
  if (query.data !== undefined) return children(query.data);
  return query.error ? <Failed error={query.error} retry={query.refetch} /> : placeholder;
}
