import { useEffect, useRef, useState } from "react";

/** Follows `value`: its first change at once, and later ones at most every `ms`. */
export function useThrottled(value: number, ms: number) {
  const [held, setHeld] = useState(value);
  const due = useRef(0);
  useEffect(() => {
    if (value === held) return;
    const timer = setTimeout(() => {
      due.current = performance.now() + ms;
      setHeld(value);
    }, due.current - performance.now());
    return () => clearTimeout(timer);
  }, [value, held, ms]);
  return held;
}
