import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

export const TILE_WIDTH = 96;
export const TILE_HEIGHT = 118;
const MARGIN = 8;

/** How many tiles fit across `list`, and which rows it is scrolled to. Only those are drawn. */
export function useGridWindow(list: RefObject<HTMLElement>) {
  const [columns, setColumns] = useState(1);
  const [firstRow, setFirstRow] = useState(0);
  const [rows, setRows] = useState(0);

  useLayoutEffect(() => {
    const element = list.current!;

    function measure() {
      setColumns(Math.max(1, Math.floor((element.clientWidth - 2 * MARGIN) / TILE_WIDTH)));
      setFirstRow(Math.floor(element.scrollTop / TILE_HEIGHT));
      setRows(Math.ceil(element.clientHeight / TILE_HEIGHT));
    }

    const observer = new ResizeObserver(measure);
    observer.observe(element);
    element.addEventListener("scroll", measure, { passive: true });
    measure();
    return () => observer.disconnect();
  }, [list]);

  return { columns, rows, start: Math.max(firstRow - 1, 0) * columns, end: (firstRow + rows + 2) * columns };
}
