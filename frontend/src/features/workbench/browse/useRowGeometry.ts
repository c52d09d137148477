import { useLayoutEffect, useRef, useState } from "react";

// A row's heading and the space below it, as browse.css sets them.
const AROUND_PATCHES = 54;
const COLUMNS = 10;

/** Where the list starts, and a row's height. Both follow from the layout, so no row is measured. */
export function useRowGeometry() {
  const list = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(lastWidth);
  const [top, setTop] = useState(0);
  useLayoutEffect(() => {
    const element = list.current!;
    const measure = () => {
      setWidth((lastWidth = element.clientWidth));
      setTop(Math.round(element.getBoundingClientRect().top + scrollY));
    };
    measure();
    const observer = new ResizeObserver(measure);
    observer.observe(document.body);
    return () => observer.disconnect();
  }, []);
  return { list, top, height: Math.round(width / COLUMNS) + AROUND_PATCHES };
}

// Coming back to the list, its first render must have the full height for the scroll to be restored.
let lastWidth = innerWidth;
