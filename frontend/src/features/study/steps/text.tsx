import { type ReactNode, useLayoutEffect, useRef } from "react";

/** A screen's title. It takes the focus, so that a screen reader and Tab both start from it. */
export function Heading({ children, hint }: { children: string; hint?: ReactNode }) {
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => {
    scrollTo(0, 0);
    heading.current?.focus({ preventScroll: true });
  }, []);
  return (
    <hgroup>
      <h1 ref={heading} tabIndex={-1}>
        {children}
      </h1>
      {hint && <p className="muted">{hint}</p>}
    </hgroup>
  );
}

/** The researcher's plain text. */
export const Paragraphs = ({ children }: { children: string }) => (
  <div className="study-text">
    {children.split(/\n\s*\n/).map((paragraph, place) => (
      <p key={place}>{paragraph}</p>
    ))}
  </div>
);
